//! `solve --batch`.

use std::io::{BufRead, BufReader, Write};

use crate::{run_with_input, start};

#[test]
fn a_file_saved_any_way_gives_the_same_answers() {
    let utf16: Vec<u8> =
        "\u{feff}3\t4\t5\r\n3\t4\t7\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [&[u8]; 4] = [
        b"3 4 5\n3 4 7",
        "\u{feff}# heaps\r\n3,4,5 # won\r\n,,\r\n3,4,7\r\n".as_bytes(),
        b"sep=;\r3;4;5\r3;4;7\r",
        &utf16,
    ];
    for file in files {
        let answer = run_with_input("solve nim --batch", file);
        assert_eq!(
            (answer.status, answer.stdout.as_str()),
            (0, "win\nloss\n"),
            "{}",
            answer.stderr
        );
    }
}

#[test]
fn a_bad_line_keeps_its_place() {
    let input = b"1 1\n\n1,#N/A\n\xff\n2\n";
    let answer = run_with_input("solve nim --batch", input);
    assert_eq!((answer.status, answer.stdout.as_str()), (2, "loss\nerror\nerror\nwin\n"));
    assert!(
        answer.stderr.contains("line 3") && answer.stderr.contains("line 4"),
        "{}",
        answer.stderr
    );

    let outcomes: Vec<_> = run_with_input("solve nim --batch --json", input)
        .json()
        .iter()
        .map(|line| line["outcome"].to_string())
        .collect();
    assert_eq!(outcomes, ["\"loss\"", "null", "null", "\"win\""]);
}

#[test]
fn the_contest_form_is_read_as_tokens() {
    let cases = [
        ("3 2 1\n1 0\n1\n5\n", 0, "loss\nloss\nwin\n", ""),
        ("2\n2\n1 x\n1\n5\n", 2, "error\nwin\n", "line 3"),
        ("1\n2\n1\u{202f}200\n", 2, "", "the one number 1200"),
        ("2\n1 5\n3\n1 2", 2, "win\n", "ends after 2"),
        ("1\n1 5\n1 5", 2, "win\n", "more input"),
    ];
    for (input, status, stdout, cause) in cases {
        let answer = run_with_input("solve nim --batch --count-first", input.as_bytes());
        assert_eq!((answer.status, answer.stdout.as_str()), (status, stdout));
        assert!(answer.stderr.contains(cause), "{}", answer.stderr);
    }
}

#[test]
fn each_answer_comes_before_the_next_line_is_sent() {
    let mut child = start("solve nim --batch");
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (line, expected) in [("1\n", "win"), ("2 2\n", "loss")] {
        child.stdin.as_mut().unwrap().write_all(line.as_bytes()).unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), expected);
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_scored_game_gives_leads_and_remoteness_follows_the_outcome() {
    let answers = |arguments: &str| run_with_input(arguments, b"0\nx\n4\n").stdout;
    assert_eq!(answers("solve examples/keep_the_stones.py --batch"), "0\nerror\n4\n");
    assert_eq!(
        answers("solve examples/keep_the_stones.py --batch --outcome"),
        "draw\nerror\nwin\n"
    );
    assert_eq!(answers("solve bash:2 --batch --remoteness"), "loss 0\nerror\nwin 3\n");
}
