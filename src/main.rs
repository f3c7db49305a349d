fn main() -> std::process::ExitCode {
    strsaga::cli::main(std::env::args_os()).into()
}
