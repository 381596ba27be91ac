//! Errors and warnings.

/// How much a fault matters.
///
/// ```
/// assert_eq!(adli::Code::SloppyNotation.severity(), adli::Severity::Warning);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The game is still valid.
    Warning,
    /// The record cannot be trusted.
    Error,
}

impl Severity {
    /// `"warning"` or `"error"`.
    pub fn as_str(self) -> &'static str {
        match self {
            Severity::Warning => "warning",
            Severity::Error => "error",
        }
    }
}
