//! The bytes behind buffer views: embedded, external or compressed. Each is loaded once, when it is first needed.

use std::borrow::Cow;
use std::cell::OnceCell;

use base64::Engine;
use percent_encoding::percent_decode_str;

use super::meshopt;
use super::schema::{Document, entry};
use crate::read::ImportError;
use crate::read::linked::{self, BASE64, Resolver};

pub struct Buffers<'a> {
    pub document: &'a Document,
    binary_chunk: Option<&'a [u8]>,
    resolve: Resolver<'a>,
    max_triangles: u64,
    loaded: Vec<OnceCell<Vec<u8>>>,
    decompressed: Vec<OnceCell<Vec<u8>>>,
}

impl<'a> Buffers<'a> {
    pub fn new(document: &'a Document, binary: Option<&'a [u8]>, resolve: Resolver<'a>, max_triangles: u64) -> Self {
        let loaded = vec![OnceCell::new(); document.buffers.len()];
        let decompressed = vec![OnceCell::new(); document.buffer_views.len()];
        Self { document, binary_chunk: binary, resolve, max_triangles, loaded, decompressed }
    }

    /// A view's bytes, and its stride, which is 0 if its elements are packed.
    pub fn view(&self, index: usize) -> Result<(&[u8], usize), ImportError> {
        let view = entry(&self.document.buffer_views, index, "buffer view")?;
        let bytes = match &view.extensions.meshopt {
            None => self.range(view.buffer, view.byte_offset, view.byte_length),
            Some(stream) => cached(&self.decompressed[index], || {
                let source = self.range(stream.buffer, stream.byte_offset, stream.byte_length)?;
                meshopt::decode(stream, source, self.max_triangles)
            }),
        };
        Ok((bytes.map_err(|error| error.at(format_args!("buffer view {index}")))?, view.byte_stride.into()))
    }

    fn range(&self, index: usize, offset: u64, length: u64) -> Result<&[u8], ImportError> {
        let buffer = match (&entry(&self.document.buffers, index, "buffer")?.uri, self.binary_chunk) {
            (Some(uri), _) => cached(&self.loaded[index], || self.load(uri))?,
            (None, Some(chunk)) if index == 0 => chunk,
            (None, _) => return Err(ImportError::malformed(format!("buffer {index} has no `uri` and no GLB chunk"))),
        };
        let end = offset.saturating_add(length);
        if end > buffer.len() as u64 {
            return Err(ImportError::malformed(format_args!(
                "buffer {index} is truncated: {end} bytes are needed, and it has {}",
                buffer.len()
            )));
        }
        Ok(&buffer[offset as usize..end as usize])
    }

    fn load(&self, uri: &str) -> Result<Vec<u8>, ImportError> {
        let uri = uri.trim_ascii().replace(['\t', '\n', '\r'], "");
        if !uri.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:")) {
            return linked::read(self.resolve, "buffer", &percent_decode_str(&uri).decode_utf8_lossy(), Ok);
        }
        let corrupt = |cause: &str| ImportError::malformed(format_args!("an embedded buffer is corrupt: {cause}"));
        let (kind, data) = uri.split_once(',').ok_or_else(|| corrupt("its URI has no comma"))?;
        let data = Cow::from(percent_decode_str(data));
        if kind.to_ascii_lowercase().ends_with(";base64") {
            return BASE64.decode(data).map_err(|error| corrupt(&error.to_string()));
        }
        Ok(data.into_owned())
    }
}

fn cached(cell: &OnceCell<Vec<u8>>, make: impl FnOnce() -> Result<Vec<u8>, ImportError>) -> Result<&[u8], ImportError> {
    match cell.get() {
        Some(bytes) => Ok(bytes),
        None => make().map(|bytes| &cell.get_or_init(|| bytes)[..]),
    }
}
