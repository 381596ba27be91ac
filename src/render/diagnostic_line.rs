//! A diagnostic on one line, for editors and for GitHub's runners.

use super::text::{safe, safe_lines};
use crate::game::diagnostic::{Diagnostic, Severity};

/// `file:line:column: severity[code]: message`. `severity` may be higher than the code's own.
pub(crate) fn short(file: &str, diagnostic: &Diagnostic, severity: Severity) -> String {
    let Diagnostic { line, column, code, message, .. } = diagnostic;
    format!("{}:{line}:{column}: {}[{code}]: {}\n", safe(file), severity.as_str(), safe(message))
}

/// A workflow command, which annotates the line in a pull request.
pub(crate) fn github(file: &str, diagnostic: &Diagnostic, severity: Severity) -> String {
    let Diagnostic { line, column, code, message, help, .. } = diagnostic;
    let escaped = |text: &str| safe_lines(&text.replace('%', "%25").replace('\r', "%0D")).replace('\n', "%0A");
    let file = escaped(file.strip_prefix("./").unwrap_or(file)).replace(':', "%3A").replace(',', "%2C");
    let message = escaped(&help.iter().fold(message.clone(), |text, help| text + "\n" + help));
    format!("::{} file={file},line={line},col={column},title={code}::{message}\n", severity.as_str())
}
