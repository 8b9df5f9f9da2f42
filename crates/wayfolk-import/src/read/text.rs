//! Text as people save it: encodings, line ends and numbers.

use std::borrow::Cow;

use super::ImportError;

/// Decodes UTF-8, or UTF-16 with a byte-order mark, and makes every line end `\n`.
/// Other bytes are taken as Latin-1, so that a comment or a name in an old encoding does no harm.
#[doc(hidden)]
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, ImportError> {
    let text = match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes).into(),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes).into(),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => utf8_or_latin1(rest),
    };
    let text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text };
    match text.find('\0') {
        None => Ok(text),
        Some(offset) => Err(ImportError::malformed("a zero byte: the file is corrupt, or is not text")
            .at_line(text[..offset].matches('\n').count() + 1)),
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units = bytes.as_chunks().0.iter().map(|&pair| unit(pair));
    char::decode_utf16(units).map(|letter| letter.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

fn utf8_or_latin1(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|&byte| char::from(byte)));
    }
    text.into()
}

/// The start of `text`, quoted and escaped for a message.
pub(super) fn quoted(text: &str) -> String {
    match text.char_indices().nth(32) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}

pub(super) fn coordinate(word: &str) -> Result<f32, ImportError> {
    let fault = match word.parse::<f32>() {
        Ok(number) if number.is_finite() => return Ok(number),
        Err(_) if word.replace(',', ".").parse::<f32>().is_ok() => {
            "is not a number: write a decimal point, not a comma"
        }
        _ => "is not a finite number",
    };
    Err(ImportError::malformed(format_args!("{} {fault}", quoted(word))))
}
