/-- How many of the last `places` bits are 1. -/
def Py.ones (n : Nat) : (places : Nat) → Nat
  | 0 => 0
  | places + 1 => Py.ones (n / 2) places + n % 2

/-- Python's `bit_count`. A number has no more bits than its size. -/
def Py.bitCount (n : Int) : Int := Py.ones n.natAbs n.natAbs
