/-- Python's `table[index]`, for an index that is inside the table. -/
def Py.table (table : List Int) (index : Int) : Int := table.getD index.toNat 0
