import Table
import AutoTerms

/-! Constant tables. A state is the index so far, until that is past the end. -/

namespace Automata

theorem table_among (table : List Int) (i : Int) : Py.table table i ∈ 0 :: table := getD_among ..

theorem table_negative (table : List Int) (n : Nat) : Py.table table (-1 - n) = Py.table table 0 := by
  simp only [Py.table]; congr 1; omega

noncomputable def Witness.looksUp (W : Witness) (N : Numeration) (C : Automaton) (table : List Int)
    (wanted : Int) : Bool :=
  W.runs N 1 C (fun s digit => min (s + N.gain s + digit) table.length) fun s => table.getD s 0 = wanted

theorem Decides.entry {W : Witness} {table : List Int} (checked : W.looksUp N C table wanted = Bool.true) (x : Nat) :
    Decides N C [x] (Py.table table x = wanted) := by
  refine W.summarises checked (fun xs => min (xs.headD 0) table.length) (by simp) ?_ rfl ?_
  · intro | [x], _ => ?_
    have := N.value x
    simp only [List.map, List.headD, Numeration.column]
    grind
  · simp only [Py.table, List.headD, Int.toNat_natCast]
    grind

end Automata
