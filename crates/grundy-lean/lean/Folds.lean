import Bits

/-- Python's `xor(term(x) for x in items)`. -/
def Py.xorOf (term : Int → Int) : List Int → Int
  | [] => 0
  | x :: rest => Py.xor (term x) (Py.xorOf term rest)

/-- Python's `sum(term(x) for x in items)`. -/
def Py.sumOf (term : Int → Int) : List Int → Int
  | [] => 0
  | x :: rest => term x + Py.sumOf term rest

/-- Python's `max([0, *(term(x) for x in items)])`. -/
def Py.maxOf (term : Int → Int) : List Int → Int
  | [] => 0
  | x :: rest => max (term x) (Py.maxOf term rest)
