//! A tolerance on the command line: what is accepted prints as something that means the same.

#![no_main]

use tickwright_pixels::Tolerance;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(tolerance) = text.parse::<Tolerance>() {
        assert_eq!(tolerance.to_string().parse::<Tolerance>(), Ok(tolerance));
    }
});
