/-! The rules of a tableau, and the linear facts about terms that are not linear. -/
namespace Linear

theorem notNot {a : Prop} (h : ¬ ¬ a) : a := Classical.not_not.mp h
theorem notAnd {a b : Prop} (h : ¬ (a ∧ b)) : ¬ a ∨ ¬ b := Classical.not_and_iff_not_or_not.mp h
theorem notOr {a b : Prop} (h : ¬ (a ∨ b)) : ¬ a ∧ ¬ b := not_or.mp h
theorem implies {a b : Prop} (h : a → b) : ¬ a ∨ b := by grind
theorem notImplies {a b : Prop} (h : ¬ (a → b)) : a ∧ ¬ b := by grind
theorem notAll {a : Int → Prop} (h : ¬ ∀ x, a x) : ∃ x, ¬ a x := Classical.not_forall.mp h
theorem notAny {a : Int → Prop} (h : ¬ ∃ x, a x) (x : Int) : ¬ a x := not_exists.mp h x
theorem unequal {a b : Int} (h : ¬ a = b) : a < b ∨ b < a := by omega

theorem ofIf (test : Prop) [Decidable test] (a b : Int) :
    (test ∧ (if test then a else b) = a) ∨ (¬ test ∧ (if test then a else b) = b) := by grind
theorem ofMin (a b : Int) : (a ≤ b ∧ min a b = a) ∨ (¬ a ≤ b ∧ min a b = b) := by omega
theorem ofMax (a b : Int) : (a ≥ b ∧ max a b = a) ∨ (¬ a ≥ b ∧ max a b = b) := by omega

theorem remainder (a d : Int) : d ≤ 0 ∨ (0 ≤ Int.fmod a d ∧ Int.fmod a d < d) :=
  (Int.lt_or_le 0 d).symm.imp_right fun h => ⟨Int.fmod_nonneg_of_pos a h, Int.fmod_lt_of_pos a h⟩

theorem residue (a b m r : Int) : ¬ a % m = r ∨ a * b % m = r * b % m :=
  implies fun same => by rw [← same, Int.mul_emod (a % m), Int.emod_emod, ← Int.mul_emod]

theorem sameDivisor (a d e : Int) :
    ¬ d = e ∨ (Int.fmod a d = Int.fmod a e ∧ Int.fdiv a d = Int.fdiv a e) :=
  implies fun same => same ▸ ⟨rfl, rfl⟩

/-- A multiple `q * d` lies on the same side of `j * d` as `q` does of `j`. -/
theorem side (q multiple d j k : Int) (next : k = j + 1) (same : multiple = q * d) :
    d ≤ 0 ∨ (q ≤ j ∧ multiple ≤ j * d) ∨ (k ≤ q ∧ k * d ≤ multiple) := by
  subst same
  refine (Int.lt_or_le 0 d).symm.imp_right fun _ => (Int.lt_or_le j q).symm.imp ?_ ?_
  · exact fun h => ⟨h, Int.mul_le_mul_of_nonneg_right h (by omega)⟩
  · exact fun _ => ⟨by omega, Int.mul_le_mul_of_nonneg_right (by omega) (by omega)⟩

theorem whole (a d : Int) : a - Int.fmod a d = Int.fdiv a d * d := by
  have := Int.fmod_def a d
  grind

theorem wholes (a b d : Int) :
    a - Int.fmod a d - (b - Int.fmod b d) = (Int.fdiv a d - Int.fdiv b d) * d := by
  rw [whole, whole, Int.sub_mul]

end Linear
