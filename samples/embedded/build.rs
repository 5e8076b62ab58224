fn main() {
    wavemma::build::emit_cfgs();
    wavemma::build::Build::new().file("kernels/gram.hip").define("COLS", 48).compile();
}
