//! Names the shared library for the loader, and keeps it loaded: its threads outlive any `dlclose`.

fn main() {
    println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libhipsparselt.so.0,-z,nodelete");
}
