import Folds
import Heaps
import Sorted

/-! Rules on a tuple whose moves change one item and read no other are a sum. -/
namespace Sums

variable {idle : Int → Prop} {term : Int → Int} {whole next other rest before after heaps : List Int}
  {a b c d : List Int → Prop}

theorem Tidies.perm (tidy : Tidies idle other next) (same : ∀ x, whole.count x = other.count x) :
    Tidies idle whole next :=
  tidy.imp fun _ h => ⟨(List.perm_iff_count.2 same).trans h.1, h.2⟩

theorem Tidies.append (first : Tidies idle whole next) (second : Tidies idle other rest) :
    Tidies idle (whole ++ other) (next ++ rest) := by
  obtain ⟨some, same, _⟩ := first
  obtain ⟨more, alike, _⟩ := second
  refine ⟨some ++ more, List.perm_iff_count.2 fun x => ?_, by grind⟩
  simp only [List.count_append, same.count_eq, alike.count_eq]
  omega

theorem Tidies.filter {keep : Int → Prop} [DecidablePred keep] (dropped : ∀ x, ¬ keep x → idle x) :
    Tidies idle whole (whole.filter fun x => keep x) :=
  ⟨_, (List.filter_append_perm ..).symm, by grind⟩

theorem Tidies.reverse (tidy : Tidies idle whole next) : Tidies idle whole next.reverse :=
  tidy.imp fun _ h => ⟨h.1.trans ((List.reverse_perm _).symm.append_right _), h.2⟩

theorem Tidies.sorted (tidy : Tidies idle whole next) : Tidies idle whole (Py.sorted next) := by
  have same (items : List Int) : (Py.sorted items).Perm items := by
    induction items with
    | nil => exact .nil
    | cons x rest others => exact List.perm_middle.trans (by simpa using others)
  exact tidy.imp fun _ h => ⟨h.1.trans ((same _).symm.append_right _), h.2⟩

/-- The tuples in `a` are the parts in `b`, put between the other items and tidied. -/
def Places (idle : Int → Prop) (before after : List Int) (a b : List Int → Prop) : Prop :=
  (∀ next, a next → ∃ parts, b parts ∧ Tidies idle (before ++ parts ++ after) next) ∧
  (∀ parts, b parts → ∃ next, a next ∧ Tidies idle (before ++ parts ++ after) next)

theorem Places.one (parts next : List Int) (tidy : Tidies idle (before ++ parts ++ after) next) :
    Places idle before after (· = next) (· = parts) := by
  simpa [Places] using tidy

theorem Places.none : Places idle before after (fun _ => False) (fun _ => False) := by simp [Places]

theorem Places.or (first : Places idle before after a b) (second : Places idle before after c d) :
    Places idle before after (fun x => a x ∨ c x) (fun x => b x ∨ d x) := by
  unfold Places at *; grind

theorem Places.when (guard : Prop) (body : Places idle before after a b) :
    Places idle before after (fun x => guard ∧ a x) (fun x => guard ∧ b x) := by
  unfold Places at *; grind

theorem Places.range (start stop : Int) {a b : Int → List Int → Prop}
    (body : ∀ i, Places idle before after (a i) (b i)) :
    Places idle before after (fun x => ∃ i, start ≤ i ∧ i < stop ∧ a i x)
      (fun x => ∃ i, start ≤ i ∧ i < stop ∧ b i x) :=
  ⟨fun x ⟨i, low, high, member⟩ => ((body i).1 x member).imp fun _ h => ⟨⟨i, low, high, h.1⟩, h.2⟩,
    fun x ⟨i, low, high, member⟩ => ((body i).2 x member).imp fun _ h => ⟨⟨i, low, high, h.1⟩, h.2⟩⟩

theorem isSum {wonAtEnd : List Int → Prop} {splits : Int → List Int → Prop}
    {moves : List Int → Int → List Int → List Int → Prop}
    (places : ∀ before heap after, Places idle before after (moves before heap after) (splits heap)) :
    IsSum ⟨fun heaps next => ∃ before heap after,
      heaps = before ++ heap :: after ∧ moves before heap after next, wonAtEnd⟩ splits idle where
  sound := fun _ next ⟨before, heap, after, whole, move⟩ =>
    ⟨before, heap, after, ((places ..).1 next move).imp fun _ h => ⟨whole, h⟩⟩
  complete before heap after parts split :=
    ((places ..).2 parts split).imp fun _ h => ⟨⟨before, heap, after, rfl, h.1⟩, h.2⟩

theorem xorOf_eq (natural : ∀ heap ∈ heaps, 0 ≤ term heap) :
    Py.xorOf term heaps = nimSum (fun heap => (term heap).toNat) heaps := by
  induction heaps with
  | nil => rfl
  | cons first rest others =>
    have ⟨own, natural⟩ := List.forall_mem_cons.1 natural
    rw [Py.xorOf, others natural, xor_natural own, nimSum]

/-- All that the comparison of two formulas needs to know of an xor. -/
theorem xor_facts (x y : Int) (first : 0 ≤ x) (second : 0 ≤ y) :
    0 ≤ Py.xor x y ∧ (x ≤ 1 → y ≤ 1 → Py.xor x y = (x + y) % 2) := by
  obtain ⟨x, rfl⟩ := Int.eq_ofNat_of_zero_le first
  obtain ⟨y, rfl⟩ := Int.eq_ofNat_of_zero_le second
  exact ⟨Int.natCast_nonneg (x ^^^ y), fun _ _ =>
    (by decide : ∀ x ≤ 1, ∀ y ≤ 1, Py.xor (x : Nat) (y : Nat) = (x + y) % 2) x (by omega) y (by omega)⟩

end Sums
