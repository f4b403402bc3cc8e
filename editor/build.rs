//! What only the linker can give the editor on Windows.

use std::env;

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=../packaging/icon.ico");
    if env::var_os("CARGO_CFG_WINDOWS").is_none() {
        return Ok(());
    }
    // The first model opens on the main thread, which would have 1 MiB of stack.
    let is_msvc = env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|name| name == "msvc");
    println!("cargo::rustc-link-arg-bins={}{}", if is_msvc { "/STACK:" } else { "-Wl,--stack," }, 16 << 20);

    let mut resource = winresource::WindowsResource::new();
    resource
        .set_icon("../packaging/icon.ico")
        .set("ProductName", "Faunarium")
        .set("FileDescription", "Faunarium");
    resource.compile()
}
