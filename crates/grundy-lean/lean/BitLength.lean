/-- Python's `bit_length`. -/
def Py.bitLength (n : Int) : Int := (if n.natAbs = 0 then 0 else n.natAbs.log2 + 1 : Nat)
