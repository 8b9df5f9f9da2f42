//! Takes a GLB file apart into its JSON and its binary chunk.

use crate::read::ImportError;

pub struct Parts<'a> {
    pub json: &'a [u8],
    pub binary: Option<&'a [u8]>,
}

/// The contents decide, not the extension: JSON is often saved as `.glb`, and the reverse.
pub fn split(file: &[u8]) -> Result<Parts<'_>, ImportError> {
    if !file.starts_with(b"glTF") {
        let is_utf16 = file.starts_with(&[0xff, 0xfe]) || file.starts_with(&[0xfe, 0xff]);
        let text = file.strip_prefix(b"\xef\xbb\xbf").unwrap_or(file).trim_ascii_start();
        if !is_utf16 && !text.starts_with(b"{") {
            return Err(ImportError::malformed("not a glTF file, or corrupt: it begins with neither `glTF` nor `{`"));
        }
        return Ok(Parts { json: file, binary: None });
    }
    let (Some(version), Some(length)) = (word(file, 4), word(file, 8)) else {
        return Err(ImportError::malformed("the file is truncated: it ends inside the GLB header"));
    };
    if version != 2 {
        return Err(ImportError::unsupported(format_args!("GLB version {version} is not read, only 2")));
    }
    let truncated = || format!("the file is truncated: its header declares {length} bytes, and it has {}", file.len());
    let file = file.get(..length).ok_or_else(|| ImportError::malformed(truncated()))?;

    let (mut json, mut binary, mut offset) = (None, None, 12);
    while offset < file.len() {
        let chunk = word(file, offset).and_then(|length| file.get(offset + 8..)?.get(..length));
        let overrun = || format!("the file is corrupt: the GLB chunk at byte {offset} runs past its end");
        let chunk = chunk.ok_or_else(|| ImportError::malformed(overrun()))?;
        match &file[offset + 4..offset + 8] {
            b"JSON" => json = json.or(Some(chunk)),
            b"BIN\0" => binary = binary.or(Some(chunk)),
            _ => {}
        }
        offset += 8 + chunk.len();
    }
    let mut json = json.ok_or_else(|| ImportError::malformed("the file is corrupt: it has no JSON chunk"))?;
    // Some exporters pad with zeros, where the format asks for spaces.
    while let [start @ .., 0] = json {
        json = start;
    }
    Ok(Parts { json, binary })
}

fn word(bytes: &[u8], offset: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?) as usize)
}
