//! `grundy table`.

use crate::run;

#[test]
fn a_b_file_ends_with_an_error_where_it_would_skip_a_term() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("pass.py");
    // Heap 2 may pass, so it has no Grundy value, though it wins.
    std::fs::write(&path, "def moves(n): return [0, 2] if n == 2 else [0] if n else []").unwrap();
    let command = format!("table '{}' 0..3 --format bfile", path.display());
    let values = run(&command);
    assert_eq!((values.status, values.stdout.as_str()), (2, "0 0\n1 1\n"));
    assert!(values.stderr.contains("2 is a win with no known Grundy value"), "{}", values.stderr);
    assert_eq!(run(&format!("{command} --outcome")).stdout, "0 0\n1 1\n2 1\n3 1\n");
}
