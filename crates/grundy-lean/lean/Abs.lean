/-- Python's `abs`. -/
def Py.abs (a : Int) : Int := if a < 0 then 0 - a else a
