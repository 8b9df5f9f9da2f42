//! The replay's page.

/// Each module comes after those that it imports.
const MODULES: [&str; 8] = [
    include_str!("page/recording.js"),
    include_str!("page/camera.js"),
    include_str!("page/shapes.js"),
    include_str!("page/overlays.js"),
    include_str!("page/renderer.js"),
    include_str!("page/viewport.js"),
    include_str!("page/inspector.js"),
    include_str!("page/player.js"),
];

/// The page for a recording's JSON, which a replay holds in its element `#recording`. The JSON stays data, whatever
/// it is, so this is the way to show a replay that came from a stranger.
pub fn replay_page(recording: &str) -> String {
    // The modules are joined into one, so their imports of each other are dropped.
    let code: Vec<_> =
        MODULES.iter().flat_map(|module| module.lines()).filter(|line| !line.starts_with("import ")).collect();
    // With no `<` left, no name can end the script element or start another.
    let recording = recording.replace('<', "\\u003c");
    let scripts = format!(
        "<script id=\"recording\" type=\"application/json\">{recording}</script>\n<script type=\"module\">\n{}\n</script>",
        code.join("\n")
    );
    include_str!("page/page.html")
        .replacen("<!-- style -->", concat!("<style>\n", include_str!("page/style.css"), "</style>"), 1)
        .replacen("<!-- scripts -->", &scripts, 1)
}
