// Linked into a C program. Nothing in the names of these functions shows that they are Rust's.
#![no_std]

#[no_mangle]
pub extern "C" fn rust_fold(state: u32) -> u32 {
    if state % 2 == 0 { state / 2 } else { state ^ 0x55 }
}

#[no_mangle]
pub extern "C" fn rust_clamp(state: u32) -> u32 {
    if state > 1000 { 1000 } else { state }
}

#[no_mangle]
pub extern "C" fn rust_step(state: u32) -> u32 {
    #[cfg(with_mangled)]
    let state = mangled(state);
    rust_clamp(rust_fold(state))
}

#[cfg(with_mangled)]
#[inline(never)]
fn mangled(state: u32) -> u32 {
    if state % 5 == 0 { state } else { state >> 1 }
}
