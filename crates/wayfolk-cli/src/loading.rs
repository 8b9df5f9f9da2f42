//! Reads files as the program does: from the disk, with warnings and a bake's progress on standard error.

use std::sync::OnceLock;

use wayfolk_tools::Loader;

use crate::{output, progress};

pub fn loader() -> Loader<'static> {
    let mut loader = Loader::default();
    loader.report = &output::tell;
    loader
}

/// For whatever may bake. The bar is gone when it returns.
pub fn with_loader<T>(load: impl FnOnce(&Loader) -> T) -> T {
    let bar = OnceLock::new();
    let show = |done: u32, total: u32| {
        let bar = bar.get_or_init(|| progress::bar("Baking", 0, "tiles"));
        bar.set_length(total.into());
        bar.set_position(done.into());
    };
    let mut loader = loader();
    loader.progress = &show;
    load(&loader)
}
