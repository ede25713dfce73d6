//! The page is embedded, so an edit of it must build the crate again.

fn main() {
    println!("cargo::rerun-if-changed=page");
}
