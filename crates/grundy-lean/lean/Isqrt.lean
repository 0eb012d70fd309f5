/-- The square root, rounded down. -/
def Py.root : Nat → Nat
  | 0 => 0
  | n + 1 => let r := Py.root n; if (r + 1) * (r + 1) ≤ n + 1 then r + 1 else r

/-- Python's `isqrt`, for a number that is not negative. -/
def Py.isqrt (n : Int) : Int := Py.root n.toNat
