/-- How often 2 divides `n`, counted up to `most`. -/
def Py.twos (n : Nat) : (most : Nat) → Nat
  | 0 => 0
  | most + 1 => if n % 2 = 1 then 0 else Py.twos (n / 2) most + 1

/-- Grundy's `v2`, for a number other than 0. -/
def Py.v2 (n : Int) : Int := Py.twos n.natAbs n.natAbs
