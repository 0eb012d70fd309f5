import Value

/-! The Sprague-Grundy theorem: the value of heaps side by side is the xor of their values. -/
namespace Sums

variable {game : Game (List Int)} {splits : Int → List Int → Prop} {idle : Int → Prop}
  {value : Int → Nat} {least heap : Int} {widest m : Nat}
  {a b heaps next whole before parts after : List Int}

def nimSum (value : Int → Nat) : List Int → Nat
  | [] => 0
  | heap :: rest => value heap ^^^ nimSum value rest

/-- `value` obeys the mex rule on one heap, which a move turns into a few smaller ones. -/
structure Solves (splits : Int → List Int → Prop) (least : Int) (widest : Nat) (value : Int → Nat) :
    Prop where
  lower : ∀ heap parts, least ≤ heap → splits heap parts →
    parts.length ≤ widest ∧ ∀ part ∈ parts, least ≤ part ∧ part < heap
  differs : ∀ heap parts, least ≤ heap → splits heap parts → nimSum value parts ≠ value heap
  reaches : ∀ heap m, least ≤ heap → m < value heap → ∃ parts, splits heap parts ∧ nimSum value parts = m

/-- `next` holds the heaps of `whole` in any order, but may lack some that are `idle`. -/
def Tidies (idle : Int → Prop) (whole next : List Int) : Prop :=
  ∃ dropped, whole.Perm (next ++ dropped) ∧ ∀ heap ∈ dropped, idle heap

theorem Tidies.refl : Tidies idle whole whole := ⟨[], by simp, by simp⟩

/-- The moves of `game` are those of `splits` on any one heap, and then some tidying. -/
structure IsSum (game : Game (List Int)) (splits : Int → List Int → Prop) (idle : Int → Prop) :
    Prop where
  sound : ∀ heaps next, game.move heaps next → ∃ before heap after parts,
    heaps = before ++ heap :: after ∧ splits heap parts ∧ Tidies idle (before ++ parts ++ after) next
  complete : ∀ before heap after parts, splits heap parts →
    ∃ next, game.move (before ++ heap :: after) next ∧ Tidies idle (before ++ parts ++ after) next

@[simp] theorem nimSum_append : nimSum value (a ++ b) = nimSum value a ^^^ nimSum value b := by
  induction a <;> simp [nimSum, Nat.xor_assoc, *]

theorem nimSum_perm (same : List.Perm a b) : nimSum value a = nimSum value b := by
  induction same with
  | swap => simp only [nimSum]; ac_rfl
  | _ => simp_all [nimSum]

theorem nimSum_zero (zeros : ∀ heap ∈ heaps, value heap = 0) : nimSum value heaps = 0 := by
  induction heaps <;> simp_all [nimSum]

theorem xor_cancel (a b : Nat) : a ^^^ (a ^^^ b) = b := by simp [← Nat.xor_assoc]

/-- To lower an xor, it is enough to lower one side: that with the top bit which must go. -/
theorem lt_xor {m a b : Nat} (less : m < a ^^^ b) : m ^^^ b < a ∨ m ^^^ a < b := by
  induction m using Nat.strongRecOn generalizing a b with
  | _ m halves =>
    have parity (x y : Nat) : (x ^^^ y) % 2 = (x + y) % 2 := by
      have := @Nat.xor_mod_two_eq_one x y
      omega
    have := parity a b; have := parity m a; have := parity m b
    have := @Nat.xor_div_two a b; have := @Nat.xor_div_two m a; have := @Nat.xor_div_two m b
    by_cases same : m / 2 = a / 2 ^^^ b / 2
    · have : m / 2 ^^^ b / 2 = a / 2 := by simp [same, Nat.xor_assoc]
      have : m / 2 ^^^ a / 2 = b / 2 := by rw [same, Nat.xor_comm, xor_cancel]
      have : m % 2 = 0 ∧ (a % 2 = 0 ∧ b % 2 = 1 ∨ a % 2 = 1 ∧ b % 2 = 0) := by omega
      grind
    · by_cases zero : m = 0
      · subst zero
        have : a ≠ b := fun equal => by simp [equal] at less
        simp only [Nat.zero_xor]
        omega
      · have := @halves (m / 2) (by omega) (a / 2) (b / 2) (by omega)
        omega

theorem lt_nimSum (less : m < nimSum value heaps) : ∃ before heap after,
    heaps = before ++ heap :: after ∧ m ^^^ nimSum value (before ++ after) < value heap := by
  induction heaps generalizing m with
  | nil => simp [nimSum] at less
  | cons first rest later =>
    rcases lt_xor less with here | there
    · exact ⟨[], first, rest, rfl, here⟩
    · obtain ⟨before, heap, after, rfl, lower⟩ := later there
      exact ⟨first :: before, heap, after, rfl, by simpa [nimSum, Nat.xor_assoc] using lower⟩

theorem nimSum_middle : nimSum value (before ++ parts ++ after)
    = nimSum value parts ^^^ nimSum value (before ++ after) := by
  simp only [nimSum_append]; ac_rfl

theorem nimSum_one : nimSum value (before ++ heap :: after)
    = value heap ^^^ nimSum value (before ++ after) := by
  simp only [nimSum_append, nimSum]; ac_rfl

theorem Tidies.mem (tidy : Tidies idle whole next) (member : heap ∈ next) : heap ∈ whole :=
  tidy.elim fun _ same => same.1.mem_iff.2 (List.mem_append_left _ member)

theorem Tidies.nimSum (tidy : Tidies idle whole next)
    (zeros : ∀ heap ∈ whole, idle heap → value heap = 0) : nimSum value next = nimSum value whole := by
  obtain ⟨dropped, same, areIdle⟩ := tidy
  have := nimSum_zero fun heap member =>
    zeros heap (same.mem_iff.2 (List.mem_append_right _ member)) (areIdle heap member)
  simp [nimSum_perm same, this]

/-- A heap outweighs any `widest` smaller ones, so play ends. -/
def weight (least : Int) (widest : Nat) (heaps : List Int) : Nat :=
  (heaps.map fun heap => (widest + 1) ^ (heap - least).toNat).sum

theorem weight_lt (inside : least ≤ heap) (few : parts.length ≤ widest)
    (lower : ∀ part ∈ parts, least ≤ part ∧ part < heap) :
    weight least widest parts < (widest + 1) ^ (heap - least).toNat := by
  by_cases none : parts = []
  · simpa [none, weight] using Nat.pow_pos (Nat.succ_pos widest)
  have ⟨part, member⟩ := List.exists_mem_of_ne_nil _ none
  have ⟨below, next⟩ : ∃ below, (heap - least).toNat = below + 1 :=
    ⟨(heap - least).toNat - 1, by have := lower part member; omega⟩
  have bound : weight least widest parts ≤ parts.length * (widest + 1) ^ below := by
    clear few none member
    induction parts with
    | nil => simp [weight]
    | cons first rest others =>
      have := others fun part member => lower part (by simp [member])
      have : (widest + 1) ^ (first - least).toNat ≤ (widest + 1) ^ below :=
        Nat.pow_le_pow_right (by omega) (by have := lower first (by simp); omega)
      simp only [weight, List.map_cons, List.sum_cons, List.length_cons, Nat.add_mul] at *
      omega
  rw [next, Nat.pow_succ']
  exact Nat.lt_of_le_of_lt bound (Nat.mul_lt_mul_of_pos_right (by omega) (Nat.pow_pos (by omega)))

/-- All that the theorems on sums assume. -/
structure Solved (game : Game (List Int)) (splits : Int → List Int → Prop) (idle : Int → Prop)
    (least : Int) (widest : Nat) (value : Int → Nat) : Prop
    extends IsSum game splits idle, Solves splits least widest value where
  zeros : ∀ heap, least ≤ heap → idle heap → value heap = 0

variable (solved : Solved game splits idle least widest value)
include solved

theorem Solved.within (inside : ∀ x ∈ before ++ heap :: after, least ≤ x)
    (split : splits heap parts) : ∀ heap ∈ before ++ parts ++ after, least ≤ heap := by
  have := (solved.lower heap parts (inside _ (by simp)) split).2
  grind

theorem Solved.stays (inside : ∀ heap ∈ heaps, least ≤ heap) (move : game.move heaps next) :
    (∀ heap ∈ next, least ≤ heap) ∧ weight least widest next < weight least widest heaps := by
  obtain ⟨before, heap, after, parts, rfl, split, tidy⟩ := solved.sound _ _ move
  refine ⟨fun _ member => solved.within inside split _ (tidy.mem member), ?_⟩
  have own := inside heap (by simp)
  have lighter := weight_lt own (solved.lower _ _ own split).1 (solved.lower _ _ own split).2
  obtain ⟨dropped, same, _⟩ := tidy
  have := (same.map fun heap => (widest + 1) ^ (heap - least).toNat).sum_nat
  simp only [weight, List.map_append, List.sum_append, List.map_cons, List.sum_cons] at *
  omega

theorem Solved.total (inside : ∀ x ∈ before ++ heap :: after, least ≤ x)
    (split : splits heap parts) (tidy : Tidies idle (before ++ parts ++ after) next) :
    nimSum value next = nimSum value parts ^^^ nimSum value (before ++ after) := by
  rw [tidy.nimSum fun _ member => solved.zeros _ (solved.within inside split _ member), nimSum_middle]

theorem Solved.changes (inside : ∀ heap ∈ heaps, least ≤ heap) (move : game.move heaps next) :
    nimSum value next ≠ nimSum value heaps := by
  obtain ⟨before, heap, after, parts, rfl, split, tidy⟩ := solved.sound _ _ move
  rw [solved.total inside split tidy, nimSum_one]
  refine fun same => solved.differs heap parts (inside _ (by simp)) split ?_
  simpa only [Nat.xor_assoc, Nat.xor_self, Nat.xor_zero]
    using congrArg (· ^^^ nimSum value (before ++ after)) same

theorem Solved.lowers (inside : ∀ heap ∈ heaps, least ≤ heap) (less : m < nimSum value heaps) :
    ∃ next, game.move heaps next ∧ nimSum value next = m := by
  obtain ⟨before, heap, after, rfl, lower⟩ := lt_nimSum less
  obtain ⟨parts, split, reached⟩ := solved.reaches heap _ (inside _ (by simp)) lower
  obtain ⟨next, move, tidy⟩ := solved.complete before heap after parts split
  refine ⟨next, move, ?_⟩
  rw [solved.total inside split tidy, reached, Nat.xor_assoc, Nat.xor_self, Nat.xor_zero]

theorem Solved.hasValue (heaps : List Int) (inside : ∀ heap ∈ heaps, least ≤ heap) :
    HasValue game heaps (nimSum value heaps) := by
  induction heaps using (measure (weight least widest)).wf.induction with
  | _ heaps earlier =>
    exact .mex (nimSum value)
      (fun next move => earlier next (solved.stays inside move).2 (solved.stays inside move).1)
      (fun _ => solved.changes inside) fun _ => solved.lowers inside

end Sums
