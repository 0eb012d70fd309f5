/-- Python's `sorted`. Each item goes in among the later ones, after those that are smaller. -/
def Py.sorted : List Int → List Int
  | [] => []
  | x :: rest => (Py.sorted rest).takeWhile (· < x) ++ x :: (Py.sorted rest).dropWhile (· < x)
