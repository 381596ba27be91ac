//! The kinds of compression.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Packing {
    #[default]
    Plain,
    /// Just once.
    Compressed(Compression),
    /// In an archive, or compressed more than once.
    Nested,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Compression {
    Zstd,
    Gzip,
    Bzip2,
    Xz,
}

impl Compression {
    pub fn of_extension(extension: &str) -> Option<Compression> {
        match extension {
            "zst" | "zstd" => Some(Compression::Zstd),
            "gz" => Some(Compression::Gzip),
            "bz2" => Some(Compression::Bzip2),
            "xz" => Some(Compression::Xz),
            _ => None,
        }
    }
}

#[cfg(not(feature = "compression"))]
pub(super) fn decoder<'a>(
    format: Compression,
    _: super::Bytes<'a>,
    _: &crate::formats::jobs::Jobs,
) -> std::io::Result<super::Bytes<'a>> {
    Err(not_built_in(format.into()))
}

#[cfg(not(feature = "compression"))]
pub(super) fn not_built_in(format: &str) -> std::io::Error {
    let message = format!("this is {format} data, and adli was built without its `compression` feature");
    std::io::Error::new(std::io::ErrorKind::Unsupported, message)
}
