//! Progress bars on standard error. They are drawn only on a terminal, and leave nothing behind.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar of `total` steps, which clears itself when dropped. `unit` names the steps.
pub fn bar(activity: &'static str, total: u64, unit: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {pos}/{len} {msg}, {eta} left");
    ProgressBar::new(total)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_prefix(activity)
        .with_message(unit)
        .with_finish(ProgressFinish::AndClear)
}
