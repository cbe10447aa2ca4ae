// Colours are 0xRRGGBB. Shares and gains count in 256ths.

fn blend(under: u32, over: u32, share: i32) -> u32 {
    let b = u32(share);
    let a = 256u - b;
    let red_blue = (under & 0xff00ffu) * a + (over & 0xff00ffu) * b;
    let green = (under & 0xff00u) * a + (over & 0xff00u) * b;
    return ((red_blue & 0xff00ff00u) | (green & 0xff0000u)) >> 8u;
}

fn with_opacity(colour: u32, opacity: i32) -> u32 {
    return colour | (u32(opacity) << 24u);
}

// `over` carries its opacity in the top byte.
fn cover(under: u32, over: u32) -> u32 {
    let opacity = i32(over >> 24u);
    return blend(under, over, opacity + (opacity >> 7u));
}

fn channels(colour: u32) -> vec3i {
    return vec3i(i32((colour >> 16u) & 255u), i32((colour >> 8u) & 255u), i32(colour & 255u));
}

// The colour times a gain of at most 256.
fn dimmed(colour: u32, gain: vec3i) -> u32 {
    let red = ((colour & 0xff0000u) * u32(gain.x)) & 0xff000000u;
    let green = ((colour & 0xff00u) * u32(gain.y)) & 0xff0000u;
    return (red | green | ((colour & 255u) * u32(gain.z))) >> 8u;
}

// The colour times `gain`, plus `glow`.
fn expose(colour: u32, gain: vec3i, glow: vec3i) -> u32 {
    let c = min(((channels(colour) * gain) >> vec3u(8u)) + glow, vec3i(255));
    return u32((c.x << 16u) | (c.y << 8u) | c.z);
}

// The bytes R, G, B, A as a little-endian word.
fn to_rgba(colour: u32) -> u32 {
    return 0xff000000u | ((colour & 255u) << 16u) | (colour & 0xff00u) | ((colour >> 16u) & 255u);
}
