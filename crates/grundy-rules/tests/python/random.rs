//! Seeded random programs. Each defines `f()`.

use fastrand::Rng;

/// In a template, `I` is an integer expression, `T` a tuple, `B` a block, `S` a slice's bound,
/// `V` a variable, `K` a key of a set, `P` a set, `W` a string, `M` a mask, `J` a number got from those, `N` any number, `Z` an integer literal and `F`
/// a float literal, each after a `$`.
fn expand(rng: &mut Rng, template: &str, depth: usize, indent: usize) -> String {
    let mut pieces = template.split('$');
    let mut text = pieces.next().unwrap().to_owned();
    for piece in pieces {
        let (kind, rest) = piece.split_at(1);
        text += &match kind {
            "B" => block(rng, depth - 1, indent + 1),
            "Z" => literal(rng),
            "F" => format!("({:?})", (rng.f64() - 0.3) * 10f64.powi(rng.i32(-6..22))),
            "D" => rng.i32(-3..90).to_string(),
            _ => {
                let (leaves, branches) = choices(kind);
                let all = if depth == 0 || branches.is_empty() || rng.u8(..4) == 0 {
                    leaves
                } else {
                    branches
                };
                let chosen = rng.choice(all.split(" ; ").collect::<Vec<_>>()).unwrap();
                expand(rng, chosen, depth.saturating_sub(1), indent)
            }
        };
        text += &rest.replace('\n', &format!("\n{}", " ".repeat(indent)));
    }
    text
}

/// The templates that end the recursion, and those that go on.
fn choices(kind: &str) -> (&'static str, &'static str) {
    match kind {
        "V" => ("a ; b ; c", ""),
        "S" => (" ;  ; 0 ; 1 ; 2 ; -1 ; -2 ; 5 ; -9 ; a", ""),
        "I" => (
            "$V ; $V ; $Z ; $D ; True ; G",
            "($I + $I) ; ($I - $I) ; ($I * $I % 10**30) ; ($I // ($I or 3)) ; ($I % ($I or -7)) ; \
             ($I & $I) ; ($I | $I) ; ($I ^ $I) ; ($I << $I % 70) ; ($I >> $I % 70) ; -$I ; ~$I ; \
             ($I < $I <= $I) ; ($I if $I > $I or not $T else $I) ; ($I and $I) ; ($I in $T) ; \
             min($I, $I) ; max($T, default=$I) ; sum($T) ; len($T) ; abs($I) ; helper($I, y=$I) ; \
             ($T + (1,))[-1] ; ($T < $T) ; (lambda v: v + $V)($I) ; math.gcd($I, $I) ; hash($T)",
        ),
        "T" => (
            "t ; u ; () ; ($D, $D, $D) ; ($V, $V)",
            "($T + $T) ; $T[$S:$S] ; $T[$S:$S:-1] ; $T[$S:$S:2] ; (*$T, $I) ; tuple(sorted($T)) ; \
             tuple(v + $I for v in $T if v != $I) ; tuple([v * w for v, w in zip($T, $T)]) ; \
             tuple(set($T)) ; tuple({v % 7: v for v in $T}.values()) ; tuple(upto($I % 5)) ; \
             tuple(range($D, $D, $D or 1))[:6] ; tuple(sorted($T, key=lambda v: v % 3, reverse=True))",
        ),
        "K" => ("$D ; $D ; $D * 8 ; $Z ; ($D, $D) ; $D / 2 ; frozenset({$D, $D})", ""),
        "P" => (
            "s ; r ; s ; r ; {$K, $K} ; {$D, $D, $D, $D, $D, $D} ; {$K, $K, $K, $K, $K}",
            "($P | $P) ; ($P & $P) ; ($P - $P) ; ($P ^ $P) ; $P.copy() ; set(list($P)) ; \
             set(range($D, $D, $D % 5 + 1)) ; {v for v in $P} ; {$K, *$P} ; set(frozenset($P)) ; \
             $P.union(list($P), $P) ; $P.intersection(list($P)) ; $P.difference(list($P), $P) ; \
             $P.symmetric_difference(list($P)) ; set(dict.fromkeys($P)) ; \
             $P.difference(dict.fromkeys($P)) ; {v for v in {$D, $D, $D, $D, $D}}",
        ),
        "W" => (
            "s ; s ; s ; 'X' ; '.' ; '' ; 'XO' ; 'O..'",
            "($W + $W) ; $W[$S:$S] ; $W[$S:$S:-1] ; $W.replace($W or '.', $W) ; $W.strip($W) ; \
             $W.join($W.split($W or 'X')) ; ''.join(sorted($W)) ; min($W, $W) ; ($W * ($J % 3)) ; \
             ($W + '#')[-1] ; ($W if $J else $W) ; ''.join(x for x in $W if x in $W) ; bin($M & 63)",
        ),
        "M" => (
            "m ; m ; $Z ; ($D) ; (1 << $D % 70)",
            "($M & $M) ; ($M | $M) ; ($M ^ $M) ; ~$M ; -$M ; ($M + $M) ; ($M - $M) ; \
             ($M << $J % 130) ; ($M >> $J % 130) ; ($M >> $J % 130 & 1) ; ($M * $J) ; ($M // 3)",
        ),
        "J" => (
            "a ; len(s) ; ($D)",
            "$W.find($W) ; $W.find($W, $D % 5) ; $W.count($W) ; ($W < $W) ; ($W == $W) ; ($W in $W) ; \
             $W.startswith($W) ; $W.endswith($W) ; ($M < $M) ; ($M == $M) ; ($M % 11) ; (not $M) ; \
             ($M).bit_length() ; ($M).bit_count() ; len({$M, $M, $W, ($W, $M)})",
        ),
        _ => ("$Z ; $Z ; $F ; ($D) ; ($D / 4)", ""),
    }
}

fn literal(rng: &mut Rng) -> String {
    let sign = if rng.bool() { "-" } else { "" };
    let size = match rng.u8(..3) {
        0 => (1 << rng.choice([31, 32, 53, 61, 62, 63, 64]).unwrap()) + rng.u128(..3) - 1,
        _ => rng.u128(..) >> rng.u32(..128),
    };
    format!("({sign}{size})")
}

fn block(rng: &mut Rng, depth: usize, indent: usize) -> String {
    const SIMPLE: [&str; 9] = [
        "$V = $I",
        "$V += $I",
        "$V, $V = $I, $I",
        "t = $T[:8]",
        "t, u = u, $T[:8]",
        "$V, *w = $T + (0,); log.append(w)",
        "log.append(($I, $T))",
        "$V = $V + ($V := $I) - $V",
        "w = list($T); w[$S:$S] = $T; del w[$S:$S:2]; log.append(w)",
    ];
    const COMPOUND: [&str; 4] = [
        "if $I:$B\nelif $I != $I and $I:$B\nelse:$B",
        "for $V in $T[:3]:$B\n if $I < $I: break\nelse:$B",
        "for $V in range($I % 4):$B\n if $I & 1: continue$B",
        "while len(log) < $D % 9:$B\n log.append($I)",
    ];
    let mut text = String::new();
    for _ in 0..rng.u8(1..4) {
        let all = if depth > 1 && rng.bool() { &COMPOUND[..] } else { &SIMPLE[..] };
        let template = rng.choice(all).unwrap();
        text += &format!("\n{}{}", " ".repeat(indent), expand(rng, template, depth, indent));
    }
    text
}

pub fn program(rng: &mut Rng) -> String {
    let template = "G = $Z
def helper(x, y=2): return x - y if x < y else x % 1000
def upto(n):
 if n: yield from upto(n - 1)
 yield n
def f():
 a, b, c, t, u, log = $D, $Z, $D, ($D, $Z, $D), (), []$B$B
 return a, b, c, t, u, log";
    expand(rng, template, 4, 0)
}

pub fn sets(rng: &mut Rng) -> String {
    const CHANGES: [&str; 10] = [
        "s.add($K)",
        "s.update(list($P))",
        "s |= $P",
        "s -= $P",
        "s ^= $P",
        "r &= $P",
        "r = set($P)",
        "s, r = r, s",
        "for v in list(s)[::2]: s.discard(v)",
        "log.append(s and s.pop())",
    ];
    let mut template = "def f():\n s, r, log = set(), set(), []".to_owned();
    for _ in 0..14 {
        template += &format!("\n {}\n log.append(list(s))", rng.choice(CHANGES).unwrap());
    }
    expand(rng, &(template + "\n return log, r"), 2, 0)
}

pub fn arithmetic(rng: &mut Rng) -> String {
    const FORMS: [&str; 16] = [
        "$N + $N, $N - $N, $N * $N",
        "$N / $N, $Z / $Z, $Z ** 5 / ($Z ** 14 or 1)",
        "$N // $N, $N % $N",
        "$N < $N, $N == $N, $N >= $N",
        "[(x < float(x), x == float(x), float(x) < x) for x in [$Z]]",
        "round($N), round($N, $D % 9), round($Z, -($D % 20))",
        "int($N), math.floor($N), math.ceil($N)",
        "hash($N), hash(($N, $N))",
        "math.hypot($N, $N), math.hypot($D, $D), math.hypot($F, $F, $D)",
        "math.sqrt(abs($N)), abs($N) ** 0.5, math.isqrt($Z ** 50)",
        "math.log(abs($Z) ** 11 + 2), math.log2(abs($N) + 1), math.log(abs($Z) + 1, 3)",
        "$Z & $Z, $Z | $Z, $Z ^ $Z, $Z >> $D, $Z << $D",
        "pow($Z, abs($Z), $Z or 1), $Z ** ($D % 7), math.lcm($Z, $Z)",
        "f'{$N:.3f} {$N:12.4e} {$Z:,} {$Z:#x} {$Z:+070b} {$N:,}'",
        "range($Z, $Z, $Z or 1)[$D:$Z:$D or 1], $Z in range($Z, $Z, $D or 1)",
        "sorted([$N, $N, $N, $N, $N]), max($N, $N), min($N, $N)",
    ];
    let template = format!("def f(): return {}", rng.choice(FORMS).unwrap());
    expand(rng, &template, 1, 0)
}

pub fn texts_and_masks(rng: &mut Rng) -> String {
    let template = "def f():
 a, s, m, log = $D % 7, 'XO..X/.OO', 1 << $D % 80 | 5, []
 for i, c in enumerate($W[:3] + 'X'):
  s, m = $W[:20], $M
  cells = list(s + c); cells[i % len(cells)] = '.'
  log.append((s, m, ''.join(cells), $J, $J))
 return log";
    expand(rng, template, 3, 0)
}
