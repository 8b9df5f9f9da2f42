//! Prints the hash.

fn main() {
    let hash = hash_check::hash_of_everything(1);
    // Emulation is slow, so there it makes one run with threads.
    for threads in [8, 2].into_iter().take(if cfg!(target_arch = "aarch64") { 1 } else { 2 }) {
        assert_eq!(hash, hash_check::hash_of_everything(threads), "{threads} threads changed the result");
    }
    println!("{hash:016x}");
}
