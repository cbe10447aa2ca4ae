//! Large buffers that are quick to touch for the first time.

/// Zeroed bytes. On Linux they ask for huge pages: faulting in a 1080p frame 4 KiB at a time
/// takes longer than decoding it.
pub fn zeroed(length: usize) -> Vec<u8> {
    #[cfg(target_os = "linux")]
    if length >= HUGE_PAGE {
        return zeroed_in_huge_pages(length);
    }
    vec![0; length]
}

#[cfg(target_os = "linux")]
const HUGE_PAGE: usize = 2 << 20;

#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn zeroed_in_huge_pages(length: usize) -> Vec<u8> {
    use rustix::mm::{Advice, madvise};

    // With a page to spare, the last bytes lie in a whole one too.
    let mut bytes = vec![0; length + HUGE_PAGE];
    let start = bytes.as_ptr().align_offset(HUGE_PAGE).min(bytes.len());
    let aligned = &mut bytes[start..];
    let whole_pages = aligned.len() / HUGE_PAGE * HUGE_PAGE;
    // SAFETY: the range lies within `bytes`, and this advice changes neither its contents nor
    // its protection. A kernel that refuses it leaves the pages ordinary.
    let _ = unsafe { madvise(aligned.as_mut_ptr().cast(), whole_pages, Advice::LinuxHugepage) };
    bytes.truncate(length);
    bytes
}
