// Memory on the CPU. Translated WGSL cannot read storage buffers, so slices pose as textures.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var cell_bytes: texture_1d<i32>;
@group(0) @binding(2) var heats: texture_1d<i32>;
@group(0) @binding(3) var arts: texture_1d<u32>;
@group(0) @binding(4) var tables: texture_1d<i32>;
@group(0) @binding(5) var lights: texture_1d<u32>;
@group(0) @binding(6) var grids: texture_1d<u32>;

fn cell_byte(at: i32) -> i32 {
    return textureLoad(cell_bytes, at, 0).x;
}

fn heat(at: i32) -> i32 {
    return textureLoad(heats, at, 0).x;
}

fn art(at: i32) -> u32 {
    return textureLoad(arts, at, 0).x;
}

fn table(at: i32) -> i32 {
    return textureLoad(tables, at, 0).x;
}

fn light(at: i32) -> u32 {
    return textureLoad(lights, at, 0).x;
}

fn grid(at: i32) -> u32 {
    return textureLoad(grids, at, 0).x;
}
