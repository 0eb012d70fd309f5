//! What the command says about its flags.

use crate::run;

#[test]
fn a_flag_that_does_not_apply_gets_a_note() {
    for (line, flag, command) in [
        ("nimber 2*2", "--checkpoint work", "nimber"),
        ("nimber 2*2", "--engine auto", "nimber"),
        ("games", "--memory 1G", "games"),
        ("completions bash", "--json", "completions"),
        ("period kayles", "--no-header", "period"),
        ("quotient 0.3", "--misere", "quotient"),
    ] {
        let (plain, name) = (run(line), flag.split(' ').next().unwrap());
        assert_eq!(plain.stderr, "");
        for noted in [run(&format!("{line} {flag}")), run(&format!("{flag} {line}"))] {
            assert_eq!(noted.stderr, format!("note: {name} has no effect on `{command}`\n"));
            assert_eq!((noted.status, &noted.stdout), (0, &plain.stdout));
        }
    }
    assert_eq!(run("solve nim 1 --misere --time 9 --memory 1G").stderr, "");
}

#[test]
fn the_command_adds_its_flag_to_the_advice_of_the_library() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("edges.txt");
    for (edges, flag) in [
        ("3 2\n1 2\n2 3\n", "(--no-header)"),
        ("1 2\n2 3\n", "(--header)"),
        ("5 6\n1 2\n2 3\n", "(--no-header)"),
    ] {
        std::fs::write(&path, edges).unwrap();
        let game = format!("graph:{}", path.display());
        let stderr = run(&format!("solve '{game}' 1")).stderr;
        assert!(stderr.contains(flag), "{stderr}");

        let mut solver = grundy::Solver::default();
        let error = solver.game(&game).err().map(|error| error.to_string());
        let message = error.unwrap_or_else(|| solver.notes().collect());
        assert!(message.contains("header") && !message.contains("-header"), "{message}");
    }
}
