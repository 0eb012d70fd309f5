import SpragueGrundy

/-! The values of a heap's options, as the bits of a number that Lean computes. -/
namespace Sums

variable {value : Int → Nat} {a b : List Int → Prop} {claim : Int → Prop} {low middle high : Int}

def Between (low high : Int) (claim : Int → Prop) : Prop := ∀ heap, low ≤ heap → heap < high → claim heap

/-- The heaps are tested in rows, to keep the kernel's stack shallow. -/
theorem Between.byTest [DecidablePred claim]
    (passes : (List.range ((high - low).toNat / 32 + 1)).all (fun row => (List.range 32).all fun column =>
      Nat.ble (high - low).toNat (32 * row + column) || claim (low + (32 * row + column : Nat))) = true) :
    Between low high claim := by
  intro heap _ _
  simp only [List.all_eq_true, List.mem_range, Bool.or_eq_true, Nat.ble_eq, decide_eq_true_eq] at passes
  rcases passes ((heap - low).toNat / 32) (by omega) ((heap - low).toNat % 32) (by omega) with _ | holds
  · omega
  · exact cast (congrArg claim (by omega)) holds

theorem Between.append (first : Between low middle claim) (second : Between middle high claim) :
    Between low high claim := by
  unfold Between at *; grind

structure Mask (value : Int → Nat) (options : List Int → Prop) where
  bits : Nat
  exact : ∀ m, bits.testBit m ↔ ∃ parts, options parts ∧ nimSum value parts = m

def Mask.none : Mask value fun _ => False := ⟨0, by simp⟩

def Mask.one (parts : List Int) : Mask value (· = parts) :=
  ⟨Nat.pow 2 (nimSum value parts), by simp [Nat.testBit_two_pow]⟩

def Mask.or (first : Mask value a) (second : Mask value b) : Mask value fun x => a x ∨ b x :=
  ⟨Nat.lor first.bits second.bits, fun m => by
    rw [Nat.lor_eq, Nat.testBit_or, Bool.or_eq_true, first.exact, second.exact]; grind⟩

def Mask.when (guard : Prop) [Decidable guard] (body : Mask value a) : Mask value fun x => guard ∧ a x :=
  ⟨if guard then body.bits else 0, fun m => by have := body.exact m; split <;> simp [*]⟩

def union (bits : Nat → Nat) : Nat → Nat
  | 0 => 0
  | count + 1 => Nat.lor (bits count) (union bits count)

theorem union_iff (bits : Nat → Nat) (count m : Nat) :
    (union bits count).testBit m ↔ ∃ i < count, (bits i).testBit m := by
  induction count with
  | zero => simp [union]
  | succ count rest => simp only [union, Nat.lor_eq, Nat.testBit_or, Bool.or_eq_true, rest]; grind

def Mask.range (start stop : Int) {a : Int → List Int → Prop} (body : ∀ i, Mask value (a i)) :
    Mask value fun x => ∃ i, start ≤ i ∧ i < stop ∧ a i x where
  bits := union (fun i => (body (start + i)).bits) (stop - start).toNat
  exact _ := by
    simp only [union_iff, fun i => (body i).exact]
    constructor
    · exact fun ⟨i, _, x, member, same⟩ => ⟨x, ⟨start + i, by omega, by omega, member⟩, same⟩
    · intro ⟨x, ⟨i, _, _, member⟩, same⟩
      exact ⟨(i - start).toNat, by omega, x, by rwa [show start + (i - start).toNat = i by omega], same⟩

/-- For each bit of the values, the first `size` heaps that have it, counted from either end. -/
structure Planes (value : Int → Nat) where
  size : Nat
  depth : Nat
  up : Nat → Nat
  down : Nat → Nat
  exact : Between 0 size fun heap => value heap < 2 ^ depth ∧ ∀ bit < depth,
    (up bit).testBit heap.toNat = (value heap).testBit bit ∧
    (down bit).testBit (size - 1 - heap.toNat) = (value heap).testBit bit

/-- The numbers that some planes spell at the `live` places. It parts those by one bit at a time. -/
def spelled (plane : Nat → Nat) : Nat → Nat → Nat
  | 0, live => bif Nat.beq live 0 then 0 else 1
  | bit + 1, live => bif Nat.beq live 0 then 0 else
    Nat.lor (spelled plane bit (Nat.xor live (Nat.land live (plane bit))))
      (Nat.shiftLeft (spelled plane bit (Nat.land live (plane bit))) (Nat.pow 2 bit))

theorem spelled_iff {plane number : Nat → Nat} {depth live m : Nat}
    (spells : ∀ i, live.testBit i → ∀ bit < depth, (plane bit).testBit i = (number i).testBit bit) :
    (spelled plane depth live).testBit m ↔ ∃ i, live.testBit i ∧ number i % 2 ^ depth = m := by
  induction depth generalizing live m with
  | zero =>
    by_cases none : live = 0
    · simp [spelled, none]
    · have := Nat.exists_testBit_of_ne_zero none
      simp [spelled, cond_eq_ite, none, Nat.mod_one, this, Nat.testBit_one_eq_true_iff_self_eq_zero, eq_comm (a := 0)]
  | succ bit lower =>
    by_cases none : live = 0
    · simp [spelled, none]
    have top i (member : live.testBit i) : number i % 2 ^ (bit + 1)
        = number i % 2 ^ bit + if (plane bit).testBit i then 2 ^ bit else 0 := by
      rw [spells i member bit (by omega), Nat.mod_pow_succ, Nat.testBit_eq_decide_div_mod_eq]
      rcases Nat.mod_two_eq_zero_or_one (number i / 2 ^ bit) with digit | digit <;> simp [digit]
    simp only [spelled, cond_eq_ite, Nat.beq_eq, none, if_false, Nat.lor_eq, Nat.xor_eq, Nat.land_eq,
      Nat.shiftLeft_eq', Nat.pow_eq, Nat.testBit_or, Nat.testBit_shiftLeft, Bool.or_eq_true,
      Bool.and_eq_true, decide_eq_true_eq]
    rw [lower (by grind), lower (by grind)]
    simp only [Nat.testBit_xor, Nat.testBit_and]
    constructor
    · rintro (⟨i, _⟩ | ⟨_, i, _⟩) <;> exact ⟨i, by have := top i; grind⟩
    · intro ⟨i, member, _⟩
      have := top i member
      by_cases has : (plane bit).testBit i
      · exact .inr ⟨by grind, i, by grind⟩
      · exact .inl ⟨i, by grind⟩

/-- A loop that leaves two heaps, of which the first grows as the second shrinks. All its rounds are
done at once, on the planes. -/
def Mask.pairs (planes : Planes value) (start stop : Int) (first second : Int → Int)
    (steps : ∀ i, first i = first start + (i - start) ∧ second i = second start - (i - start)) :
    Mask value fun x => ∃ i, start ≤ i ∧ i < stop ∧ x = [first i, second i] :=
  if inside : 0 ≤ first start ∧ first stop ≤ planes.size ∧ -1 ≤ second stop ∧ second start < planes.size then
    { bits := spelled (fun bit => Nat.xor (Nat.shiftRight (planes.up bit) (first start).toNat)
          (Nat.shiftRight (planes.down bit) (planes.size - 1 - (second start).toNat)))
        planes.depth (Nat.pow 2 (stop - start).toNat - 1)
      exact m := by
        have last := steps stop
        have own (i : Nat) (_ : i < (stop - start).toNat) := And.intro
          (planes.exact (first (start + i)) (by have := steps (start + i); omega) (by have := steps (start + i); omega))
          (planes.exact (second (start + i)) (by have := steps (start + i); omega) (by have := steps (start + i); omega))
        have whole i less := Nat.mod_eq_of_lt (Nat.xor_lt_two_pow (own i less).1.1 (own i less).2.1)
        rw [spelled_iff (number := fun i => value (first (start + i)) ^^^ value (second (start + i)))]
        all_goals simp only [Nat.pow_eq, Nat.testBit_two_pow_sub_one, decide_eq_true_eq]
        · constructor
          · exact fun ⟨i, less, same⟩ =>
              ⟨_, ⟨start + i, by omega, by omega, rfl⟩, by simpa [nimSum, whole i less] using same⟩
          · rintro ⟨_, ⟨i, _, _, rfl⟩, same⟩
            obtain ⟨i, rfl⟩ : ∃ more : Nat, i = start + more := ⟨(i - start).toNat, by omega⟩
            exact ⟨i, by omega, by simpa [nimSum, whole i (by omega)] using same⟩
        · intro i less bit low
          have := steps (start + i)
          simp only [Nat.xor_eq, Nat.shiftRight_eq', Nat.testBit_xor, Nat.testBit_shiftRight]
          rw [← ((own i less).1.2 bit low).1, ← ((own i less).2.2 bit low).2]
          congr 2 <;> omega }
  else .range start stop fun i => .one [first i, second i]

/-- The same with the growing heap second. -/
def Mask.swappedPairs (planes : Planes value) (start stop : Int) (first second : Int → Int)
    (steps : ∀ i, second i = second start + (i - start) ∧ first i = first start - (i - start)) :
    Mask value fun x => ∃ i, start ≤ i ∧ i < stop ∧ x = [first i, second i] where
  bits := (Mask.pairs planes start stop second first steps).bits
  exact m := by
    rw [Mask.exact]
    constructor <;> rintro ⟨_, ⟨i, low, high, rfl⟩, same⟩
    all_goals exact ⟨_, ⟨i, low, high, rfl⟩, (nimSum_perm (.swap ..)).trans same⟩

end Sums
