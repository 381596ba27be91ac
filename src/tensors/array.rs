//! One array of a batch.

/// A named array, with a row for each position.
///
/// ```
/// let board = adli::TensorBatch::of(&adli::Position::default()).into_tensors().next().unwrap();
/// assert_eq!((board.name, board.shape), ("board", vec![1, 8, 8]));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tensor {
    /// Such as `board` or `move`. `docs/python.md` lists them.
    pub name: &'static str,
    /// The length of each axis.
    pub shape: Vec<usize>,
    /// With the last axis running fastest.
    pub numbers: Numbers,
}

/// The contents of a [`Tensor`].
///
/// ```
/// let board = adli::TensorBatch::of(&adli::Position::default()).into_tensors().next().unwrap();
/// assert!(matches!(board.numbers, adli::Numbers::U8(codes) if codes[..8] == [3, 5, 4, 2, 1, 4, 5, 3]));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Numbers {
    /// Yes or no.
    Bool(Vec<bool>),
    /// Codes of pieces, and small counts.
    U8(Vec<u8>),
    /// Squares. They are wide enough for one to be multiplied by the number of squares.
    I16(Vec<i16>),
    /// Counts.
    I64(Vec<i64>),
    /// Measures, with NaN for one that is unknown.
    F32(Vec<f32>),
}
