import Abs
import AutoLinear
import AutoProduct
import AutoProjection

/-! How a statement about integers comes down to linear forms in natural numbers. In each lemma, `P`
is the statement with a hole for the term that has to go. -/

namespace Automata

/-- Every integer is one of these two. -/
def signed (isNegative : Bool) (n : Nat) : Int := bif isNegative then -1 - n else n

theorem some_signs {P : Int → Prop} : Joins or (∃ n : Nat, P n) (∃ n : Nat, P (-1 - n)) (∃ x, P x) := by
  refine ⟨fun p q hp hq => ?_⟩
  rw [Bool.or_eq_true, hp, hq]
  refine ⟨fun h => h.elim (fun ⟨_, h⟩ => ⟨_, h⟩) fun ⟨_, h⟩ => ⟨_, h⟩, fun ⟨x, h⟩ => ?_⟩
  cases x with
  | ofNat n => exact .inl ⟨n, h⟩
  | negSucc n => exact .inr ⟨n, (by omega : Int.negSucc n = -1 - n) ▸ h⟩

theorem all_signs {P : Int → Prop} : Joins and (∀ n : Nat, P n) (∀ n : Nat, P (-1 - n)) (∀ x, P x) := by
  refine ⟨fun p q hp hq => ?_⟩
  rw [Bool.and_eq_true, hp, hq]
  exact ⟨fun h x => x.casesOn h.1 fun n => (by omega : -1 - n = Int.negSucc n) ▸ h.2 n,
    fun h => ⟨fun _ => h _, fun _ => h _⟩⟩

theorem Decides.always (h : P) : Decides N (.constant Bool.true) [] P := .of (iff_true_intro h) .true
theorem Decides.never (h : ¬ P) : Decides N (.constant Bool.false) [] P := .of (iff_false_intro h) .false

variable (P : Int → Prop)

theorem replacing (a b : Int) (same : a = b) : P a ↔ P b := same ▸ .rfl

theorem naming (a : Int) : P a ↔ ∃ v, a = v ∧ P v := by simp

theorem splitting (test : Prop) {_ : Decidable test} (a b : Int) :
    P (if test then a else b) ↔ test ∧ P a ∨ ¬ test ∧ P b := by
  by_cases test <;> simp [*]

theorem splitting_min (a b : Int) : P (min a b) ↔ a ≤ b ∧ P a ∨ ¬ a ≤ b ∧ P b := splitting P _ a b

theorem splitting_max (a b : Int) : P (max a b) ↔ a ≤ b ∧ P b ∨ ¬ a ≤ b ∧ P a := splitting P _ b a

theorem splitting_abs (a : Int) : P (Py.abs a) ↔ a < 0 ∧ P (0 - a) ∨ ¬ a < 0 ∧ P a := by
  grind [Py.abs]

theorem dividing (a d : Int) (positive : 0 < d) : P (a / d) ↔ ∃ v, (d * v ≤ a ∧ a < d * v + d) ∧ P v := by
  simp [Int.mul_comm d, ← Int.ediv_eq_iff_of_pos positive]

theorem reducing (a d : Int) (positive : 0 < d) :
    P (a % d) ↔ ∃ v, (0 ≤ v ∧ v < d ∧ (a - v) % d = 0) ∧ P v := by
  simp only [← Int.emod_eq_emod_iff_emod_sub_eq_zero]
  exact ⟨fun h => ⟨_, ⟨Int.emod_nonneg _ (by omega), Int.emod_lt_of_pos _ positive, by simp⟩, h⟩,
    fun ⟨v, ⟨low, high, same⟩, h⟩ => by rwa [same, Int.emod_eq_of_lt low high]⟩

theorem reduced_factor (a b d : Int) : a * b % d = a % d * b % d := by
  rw [Int.mul_emod (a % d), Int.emod_emod, ← Int.mul_emod]

def anyOf (Q : Int → Prop) : List Int → Prop
  | [] => False
  | v :: others => Q v ∨ anyOf Q others

/-- A term that is among `all` is among their `values`, which need list each only once. -/
theorem listing {a : Int} {all : List Int} (among : a ∈ all) (values : List Int)
    (covers : all.all values.contains = true) : P a ↔ anyOf (fun v => a = v ∧ P v) values := by
  have any (vs : List Int) : anyOf (fun v => a = v ∧ P v) vs ↔ a ∈ vs ∧ P a := by
    induction vs <;> grind [anyOf]
  simp only [List.all_eq_true, List.contains_iff_mem] at covers
  simp [any, covers a among]

/-- The values below `count` one by one, and then all the others. Each is written as a sum, since a
bare number would change how a division by it is printed. -/
theorem unrolling (count : Nat) : (∀ x, P x) ↔
    (List.range count).foldr (fun (v : Nat) others => P (v + 0) ∧ others)
      ((∀ x, 0 ≤ x → P (count + x)) ∧ ∀ x, 0 ≤ x → P (-1 - x)) := by
  have all (vs : List Nat) (last : Prop) :
      vs.foldr (fun (v : Nat) others => P (v + 0) ∧ others) last ↔ (∀ v ∈ vs, P v) ∧ last := by
    induction vs <;> grind
  refine ⟨fun h => (all ..).2 (by simp [h]), fun h x => ?_⟩
  obtain ⟨small, large, negative⟩ := (all ..).1 h
  rcases (by omega : x < 0 ∨ count ≤ x ∨ x.toNat < count ∧ x.toNat = x) with _ | _ | ⟨_, is⟩
  · exact (by omega : -1 - (-1 - x) = x) ▸ negative (-1 - x) (by omega)
  · exact (by omega : count + (x - count) = x) ▸ large (x - count) (by omega)
  · exact is ▸ small _ (List.mem_range.2 ‹_›)

theorem known_divisor (a b d : Int) (is : b = d ∧ 0 ≤ d) : Int.fdiv a b = a / d ∧ Int.fmod a b = a % d := by
  rw [is.1]
  exact ⟨Int.fdiv_eq_ediv_of_nonneg a is.2, Int.fmod_eq_emod_of_nonneg a is.2⟩

theorem remainder_among (a d : Int) (positive : 0 < d) : a % d ∈ (List.range d.toNat).map Int.ofNat := by
  have := Int.emod_nonneg a (Int.ne_of_gt positive)
  have := Int.emod_lt_of_pos a positive
  exact List.mem_map.2 ⟨(a % d).toNat, List.mem_range.2 (by omega), Int.toNat_of_nonneg ‹_›⟩

theorem getD_among (table : List Int) (i : Nat) : table.getD i 0 ∈ 0 :: table := by grind

theorem unsigned (n : Nat) : (-1 - n : Int).natAbs = (n + 1 : Int).natAbs := by omega

end Automata
