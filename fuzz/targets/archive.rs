#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| blockrig_fuzz::archive(data));
