/-- Lean can decide a statement about a range of integers by trying each. -/
instance Bounded.all (start stop : Int) (test : Int → Prop) [DecidablePred test] :
    Decidable (∀ i, start ≤ i → i < stop → test i) :=
  decidable_of_iff (∀ i ∈ List.range (stop - start).toNat, test (start + i)) <| by
    simp only [List.mem_range]
    constructor
    · intro all i _ _
      have := all (i - start).toNat (by omega)
      rwa [show start + (i - start).toNat = i by omega] at this
    · exact fun all i _ => all _ (by omega) (by omega)

instance Bounded.any (start stop : Int) (test : Int → Prop) [DecidablePred test] :
    Decidable (∃ i, start ≤ i ∧ i < stop ∧ test i) :=
  decidable_of_iff (¬ ∀ i, start ≤ i → i < stop → ¬ test i) (by simp)
