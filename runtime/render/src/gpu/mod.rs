//! Runs the shader on an adapter through wgpu, within wgpu's default limits.

pub mod adapters;
mod mirror;

use std::sync::{Arc, OnceLock, mpsc};

use bytemuck::{bytes_of, cast_slice};
use tickwright_sand::World;
use wgpu::{BindingType, Buffer, BufferBindingType, BufferUsages, CommandEncoder, Texture};

use self::mirror::Mirror;
use crate::Error;
use crate::art::ART;
use crate::prepare::Prepared;
use crate::shader::{self, Frame};

/// The shader's entry points, each numbered by its place in [`ENTRY_POINTS`].
#[derive(Clone, Copy)]
enum Pass {
    Seed,
    Rows,
    Columns,
    LeanRight,
    LeanLeft,
    Cells,
    Pixels,
}

const ENTRY_POINTS: [&str; 7] = [
    "seed_pass",
    "row_pass",
    "column_pass",
    "lean_right_pass",
    "lean_left_pass",
    "cell_pass",
    "pixel_pass",
];

/// An open device with the shader on it.
pub struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
    /// The first thing that went wrong. After that the device is not trusted again.
    fault: Arc<OnceLock<String>>,
    layout: wgpu::BindGroupLayout,
    pipelines: [wgpu::ComputePipeline; 7],
    frame: Buffer,
    /// Cells, temperatures, art and tables.
    inputs: [Mirror; 4],
    /// The light map and the grid.
    scratch: [Buffer; 2],
    picture: Texture,
    read_back: Buffer,
    /// The bytes sent for the last picture.
    pub uploaded: usize,
}

fn failed(cause: impl ToString) -> Error {
    Error::Adapter(cause.to_string())
}

fn buffer(device: &wgpu::Device, size: u64, usage: BufferUsages) -> Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size,
        usage,
        mapped_at_creation: false,
    })
}

/// Replaces a buffer that is too small.
fn grow(device: &wgpu::Device, old: &mut Buffer, size: u64) {
    if old.size() < size {
        *old = buffer(device, size, old.usage());
    }
}

fn picture(device: &wgpu::Device, width: u32, height: u32) -> Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::R32Uint,
        usage: wgpu::TextureUsages::STORAGE_BINDING | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
        texture_binding_view_dimension: None,
    })
}

/// The bindings of `shaders/on_gpu.wgsl`.
fn layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let entries: [_; 8] = std::array::from_fn(|binding| {
        let buffer =
            |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let ty = match binding {
            0 => buffer(BufferBindingType::Uniform),
            1..=6 => buffer(BufferBindingType::Storage { read_only: binding <= 4 }),
            _ => BindingType::StorageTexture {
                access: wgpu::StorageTextureAccess::WriteOnly,
                format: wgpu::TextureFormat::R32Uint,
                view_dimension: wgpu::TextureViewDimension::D2,
            },
        };
        let visibility = wgpu::ShaderStages::COMPUTE;
        wgpu::BindGroupLayoutEntry { binding: binding as u32, visibility, ty, count: None }
    });
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &entries,
    })
}

fn pipelines(device: &wgpu::Device, layout: &wgpu::BindGroupLayout) -> [wgpu::ComputePipeline; 7] {
    let source = wgpu::ShaderSource::Wgsl(shader::WGSL.into());
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &[Some(layout)],
        ..Default::default()
    });
    ENTRY_POINTS.map(|name| {
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(name),
            layout: Some(&layout),
            module: &module,
            entry_point: Some(name),
            compilation_options: Default::default(),
            cache: None,
        })
    })
}

impl Gpu {
    pub fn open(adapter: &wgpu::Adapter) -> Result<Self, Error> {
        let request = adapter.request_device(&wgpu::DeviceDescriptor::default());
        let (device, queue) = pollster::block_on(request).map_err(failed)?;
        let fault = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (fault.clone(), fault.clone());
        device.on_uncaptured_error(Arc::new(move |error| drop(on_error.set(error.to_string()))));
        device.set_device_lost_callback(move |_, why| {
            drop(on_loss.set(format!("it was lost: {why}")))
        });

        let layout = layout(&device);
        let frame_size = size_of::<Frame>().next_multiple_of(16) as u64;
        Ok(Self {
            pipelines: pipelines(&device, &layout),
            frame: buffer(&device, frame_size, BufferUsages::UNIFORM | BufferUsages::COPY_DST),
            inputs: [(); 4].map(|()| Mirror::new(&device, 0)),
            scratch: [(); 2].map(|()| buffer(&device, 4, BufferUsages::STORAGE)),
            picture: picture(&device, 1, 1),
            read_back: buffer(&device, 4, BufferUsages::MAP_READ | BufferUsages::COPY_DST),
            uploaded: 0,
            device,
            queue,
            fault,
            layout,
        })
    }

    /// Ends the device, as a driver reset would.
    pub fn destroy(&self) {
        self.device.destroy();
    }

    pub fn draw(
        &mut self,
        world: &World,
        prepared: &Prepared,
        stage: &dyn Fn(&'static str),
    ) -> Result<Vec<u8>, Error> {
        let frame = &prepared.frame;
        stage("upload");
        self.upload(world, prepared);
        let bindings = self.bind(frame);
        self.run(|_| ())?;

        let tiles = |width: i32, height: i32| [width, height].map(|side| (side as u32).div_ceil(8));
        if frame.lit == 1 {
            stage("light");
            let (width, height) = (frame.light_width, frame.light_height);
            let lines = |count: i32| [(count as u32).div_ceil(64), 1];
            let (rows, columns) = ((Pass::Rows, lines(height)), (Pass::Columns, lines(width)));
            let seed = (Pass::Seed, tiles(width, height));
            let [right, left] =
                [Pass::LeanRight, Pass::LeanLeft].map(|pass| (pass, lines(width + height)));
            self.dispatch(&bindings, &[seed, rows, columns, right, left, rows, columns])?;
        }

        stage("draw");
        let cells = (Pass::Cells, tiles(frame.grid_width, frame.grid_height));
        let pixels = (Pass::Pixels, tiles(frame.picture_width, frame.picture_height));
        self.dispatch(&bindings, &[cells, pixels])?;

        stage("read back");
        self.read()
    }

    fn upload(&mut self, world: &World, prepared: &Prepared) {
        self.queue.write_buffer(&self.frame, 0, bytes_of(&prepared.frame));
        let rows = |size| {
            let bytes = world.stride() * size;
            prepared.rows.start * bytes..prepared.rows.end * bytes
        };
        let sources = [
            (world.cells(), rows(1)),
            (cast_slice(world.temps()), rows(2)),
            (cast_slice(&ART), 0..usize::MAX),
            (cast_slice(&prepared.tables), 0..usize::MAX),
        ];
        let sent = self.inputs.iter_mut().zip(sources).map(|(mirror, (bytes, needed))| {
            mirror.update(&self.device, &self.queue, bytes, needed)
        });
        self.uploaded = sent.sum();
    }

    /// Makes room for this frame, and binds everything.
    fn bind(&mut self, frame: &Frame) -> wgpu::BindGroup {
        let entries =
            [frame.light_width * frame.light_height, frame.grid_width * frame.grid_height];
        for (buffer, entries) in self.scratch.iter_mut().zip(entries) {
            grow(&self.device, buffer, entries as u64 * 4);
        }
        let (width, height) = (frame.picture_width as u32, frame.picture_height as u32);
        if (self.picture.width(), self.picture.height()) != (width, height) {
            self.picture = picture(&self.device, width, height);
        }
        let view = self.picture.create_view(&Default::default());
        let inputs = self.inputs.iter().map(|mirror| &mirror.buffer);
        let buffers = [&self.frame].into_iter().chain(inputs).chain(&self.scratch);
        let resources = buffers
            .map(Buffer::as_entire_binding)
            .chain([wgpu::BindingResource::TextureView(&view)]);
        let entries = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.layout,
            entries: &entries.collect::<Vec<_>>(),
        })
    }

    fn dispatch(
        &self,
        bindings: &wgpu::BindGroup,
        passes: &[(Pass, [u32; 2])],
    ) -> Result<(), Error> {
        self.run(|encoder| {
            let mut compute = encoder.begin_compute_pass(&Default::default());
            compute.set_bind_group(0, bindings, &[]);
            for &(pass, [across, down]) in passes {
                compute.set_pipeline(&self.pipelines[pass as usize]);
                compute.dispatch_workgroups(across, down, 1);
            }
        })
    }

    /// Submits commands and waits for them, so that each stage's time is its own.
    fn run(&self, record: impl FnOnce(&mut CommandEncoder)) -> Result<(), Error> {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder);
        self.queue.submit([encoder.finish()]);
        self.wait()
    }

    fn wait(&self) -> Result<(), Error> {
        let healthy = || self.fault.get().map_or(Ok(()), |fault| Err(failed(fault)));
        healthy()?;
        self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(failed)?;
        healthy()
    }

    fn read(&mut self) -> Result<Vec<u8>, Error> {
        let row = self.picture.width() * 4;
        let padded = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let size = u64::from(padded) * u64::from(self.picture.height());
        grow(&self.device, &mut self.read_back, size);
        self.run(|encoder| {
            let layout =
                wgpu::TexelCopyBufferLayout { bytes_per_row: Some(padded), ..Default::default() };
            let to = wgpu::TexelCopyBufferInfo { buffer: &self.read_back, layout };
            encoder.copy_texture_to_buffer(self.picture.as_image_copy(), to, self.picture.size());
        })?;

        let (sender, mapped) = mpsc::channel();
        self.read_back
            .map_async(wgpu::MapMode::Read, ..size, move |result| drop(sender.send(result)));
        self.wait()?;
        mapped.try_recv().map_err(failed)?.map_err(failed)?;
        let bytes = self.read_back.get_mapped_range(..size).map_err(failed)?;
        let rows: Vec<_> =
            bytes.chunks(padded as usize).map(|line| &line[..row as usize]).collect();
        let rgba = rows.concat();
        drop(bytes);
        self.read_back.unmap();
        Ok(rgba)
    }
}
