//! Colours as `0xRRGGBB`, or `0xAARRGGBB` where they have an opacity.

/// The top byte of a colour that hides what is under it.
pub const OPAQUE: u32 = 0xff00_0000;

/// The colour at `at` along stops whose places rise. Beyond the ends it stays the same.
pub fn gradient(stops: &[(i32, u32)], at: i32) -> u32 {
    let next = stops.partition_point(|&(place, _)| place <= at);
    let (start, from) = stops[next.saturating_sub(1)];
    let (end, to) = stops[next.min(stops.len() - 1)];
    if start == end { from } else { mix(from, to, (at - start) * 256 / (end - start)) }
}

/// `share` 256ths of the way from one colour to another, opacity included.
pub fn mix(from: u32, to: u32, share: i32) -> u32 {
    let (from, to) = (from.to_le_bytes().map(i32::from), to.to_le_bytes().map(i32::from));
    u32::from_le_bytes([0, 1, 2, 3].map(|c| (from[c] + (to[c] - from[c]) * share / 256) as u8))
}
