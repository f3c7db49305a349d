//! From a request to a data set.

use std::io::Read;

use super::{Dataset, Description, Request, Rows, SYNTHETIC_CENSUS, Source, Task, census};

/// Why data could not be loaded.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct DataError(String);

/// The valid values of [`Source::Named`].
pub fn names() -> Vec<&'static str> {
    vec![SYNTHETIC_CENSUS]
}

/// Reads, checks and prepares the rows.
pub fn load(
    request: &Request,
    _on_download: &(dyn Fn(u64, Option<u64>) + Sync),
) -> Result<Dataset, DataError> {
    let (name, mut parsed) = read(&request.source)?;
    let (training, nonzeros) = (parsed.view().len(), parsed.view().nonzeros());
    if let Some(test) = &request.test {
        for row in read(test)?.1.view().iter() {
            parsed.push(row.label(), row.entries().map(|(id, value)| (id as u32, value)));
        }
    }
    let ids: std::collections::BTreeSet<u32> =
        parsed.view().iter().flat_map(|row| row.columns().iter().copied()).collect();
    let ids = Vec::from_iter(ids);
    let largest = parsed.view().iter().map(|row| row.label()).fold(f64::MIN, f64::max);
    let mut rows = Rows::default();
    for row in parsed.view().iter() {
        let label = match &request.task {
            Task::Classes { positive } => {
                let positive = positive.as_deref().unwrap_or(std::slice::from_ref(&largest));
                if positive.contains(&row.label()) { 1.0 } else { -1.0 }
            }
            _ => row.label(),
        };
        let norm = if request.unit_rows { row.squared_norm().sqrt() } else { 1.0 };
        let rank = |id| ids.partition_point(|&other| (other as usize) < id) as u32;
        let entries = row.entries().map(|(id, value)| (rank(id), value / norm));
        rows.push(label, entries.chain(request.intercept.then_some((ids.len() as u32, 1.0))));
    }
    let description = Description {
        name,
        rows: training,
        test_rows: rows.view().len() - training,
        features: ids.len(),
        nonzeros,
        ..Description::default()
    };
    Ok(Dataset { rows, description })
}

fn read(source: &Source) -> Result<(String, Rows), DataError> {
    let path = match source {
        Source::File(path) => path,
        Source::Named(name) if name == SYNTHETIC_CENSUS => {
            return Ok((name.clone(), census::generate()));
        }
        _ => return Err(DataError(format!("cannot read {source:?}"))),
    };
    let parse = || -> Result<Rows, Box<dyn std::error::Error>> {
        let bytes = std::fs::read(path)?;
        let mut text = String::new();
        if bytes.starts_with(b"BZh") {
            bzip2::read::MultiBzDecoder::new(&bytes[..]).read_to_string(&mut text)?;
        } else {
            text = String::from_utf8(bytes)?;
        }
        let mut rows = Rows::default();
        for mut tokens in text.lines().map(str::split_ascii_whitespace) {
            let Some(label) = tokens.next() else { continue };
            let mut entries = Vec::new();
            for token in tokens {
                let (id, value) = token.split_once(':').ok_or("expected id:value")?;
                entries.push((id.parse::<u32>()?, value.parse::<f64>()?));
            }
            entries.sort_by_key(|entry| entry.0);
            rows.push(label.parse()?, entries.into_iter().filter(|entry| entry.1 != 0.0));
        }
        Ok(rows)
    };
    let rows = parse().map_err(|error| DataError(format!("{}: {error}", path.display())))?;
    Ok((path.file_name().unwrap_or_default().to_string_lossy().into_owned(), rows))
}
