//! Nim heaps written in binary, one above another.

use grundy_core::Nimber;

/// The most lines in a sum that is shown.
pub(crate) const MOST_TERMS: usize = 50;
const MOST_BITS: u64 = 128;

/// A paragraph to append that adds up named values, or nothing if they are too few or too many.
pub(crate) fn nim_sum(terms: Vec<(String, Nimber)>) -> String {
    let total = terms.iter().fold(Nimber::ZERO, |total, (_, value)| &total ^ value);
    let heaps: Vec<_> = terms.iter().map(|(name, value)| (name.clone(), value)).collect();
    let table = columns(&heaps, &total).filter(|_| terms.len() > 1);
    table.map_or_else(String::new, |table| format!("\n\n{table}"))
}

/// The heaps and their nim-sum, unless that is too large to read.
pub(crate) fn columns(heaps: &[(String, &Nimber)], total: &Nimber) -> Option<String> {
    let bits = heaps.iter().map(|(_, heap)| heap.heap().bits().max(1)).max()?;
    if heaps.len() > MOST_TERMS
        || bits > MOST_BITS
        || heaps.iter().any(|(name, _)| name.len() > 200)
    {
        return None;
    }
    let last = ("nim-sum".to_owned(), total);
    let rows = || heaps.iter().chain([&last]);
    let name_width = rows().map(|(name, _)| name.chars().count()).max()?;
    let value_width = rows().map(|(_, heap)| heap.to_string().len()).max()?;
    let mut lines: Vec<_> = rows()
        .map(|(name, heap)| {
            let digits: String =
                (0..bits).rev().map(|bit| if heap.heap().bit(bit) { " 1" } else { " 0" }).collect();
            format!("  {name:name_width$}  {heap:>value_width$} ={digits}")
        })
        .collect();
    lines.insert(
        heaps.len(),
        format!("  {}", "-".repeat(name_width + value_width + 4 + 2 * bits as usize)),
    );
    Some(lines.join("\n"))
}
