/* Runs one thread's instructions until it has to wait for others. */
#include "replay/machine.h"

/* A thread that never waits still gives way now and then: it may be spinning on a plain load. */
enum { SLICE_TICKS = 1 << 18 };

uint64_t replay_iteration(const Machine *machine, const Thread *thread) {
  uint64_t hash = 0;
  for (uint32_t index = replay_current(machine, thread)->loop; index;) {
    const Loop *loop = &g_array_index(machine->program.loops, Loop, index);
    hash = replay_mix(hash, thread->registers[loop->counter].bits);
    index = loop->outer;
  }
  return hash;
}

/* The way the thread goes next depends on `condition`, until the region at `depth` ends. */
static void decide(Machine *machine, Thread *thread, Scalar condition, uint32_t depth) {
  if (condition.marks & MARK_UNDEFINED) replay_report_use(machine, thread, condition.datum, false);
  if (!replay_tainted(thread)) thread->branch_datum = 0;
  if (condition.datum) thread->branch_datum = replay_datum(thread->branch_datum, condition.datum);
  thread->tainted_depth = MIN(thread->tainted_depth, depth);
}

static void rejoin(Machine *machine, Thread *thread, const Instruction *instruction) {
  bool orders = false;
  for (Operand i = instruction->operands[0]; i < instruction->operands[1]; i++) {
    Effect effect = g_array_index(machine->program.effects, Effect, i);
    Scalar value = replay_operand(machine, thread, effect.operand);
    orders |= effect.kind == EFFECT_ORDERS;
    if (effect.kind == EFFECT_WRITES && value.object) replay_doubt(thread, replay_object(machine, value.object));
    if (effect.kind != EFFECT_ASSIGNS) continue;
    value.marks |= MARK_TAINTED;
    if (!(value.marks & MARK_UNDEFINED)) value.datum = replay_datum(value.datum, thread->branch_datum);
    thread->registers[effect.operand] = value;
  }
  thread->doubtful_barriers += orders;
  machine->ticks += (uint32_t)(instruction->operands[1] - instruction->operands[0]) / 2;
  thread->tainted_depth = UNTAINTED;
}

static void report_overflow(Machine *machine, const Thread *thread, Scalar value) {
  if (value.marks & (MARK_INVENTED | MARK_UNDEFINED)) return;
  ReplayFault fault = replay_fault(machine, REPLAY_OVERFLOW, thread, value.marks & MARK_TAINTED);
  replay_report(machine, &fault);
}

static Scalar track_overflow(Machine *machine, const Thread *thread, Scalar a, Scalar b, Scalar result) {
  const Instruction *instruction = replay_current(machine, thread);
  if (!replay_can_wrap(instruction->code) || instruction->type == IR_BOOL) return result;
  result.marks |= (a.marks | b.marks) & MARK_WRAPPED;
  if (!replay_wraps(instruction->code, instruction->type, instruction->operand_type, a.bits, b.bits)) return result;
  result.marks |= MARK_WRAPPED;
  if (instruction->goal) report_overflow(machine, thread, result);
  return result;
}

static Scalar offset_pointer(Scalar pointer, Scalar index, int64_t step) {
  Scalar result = replay_derive(pointer.bits + index.bits * (uint64_t)step, pointer, index, (uint64_t)step);
  result.object = pointer.object;
  return result;
}

static Scalar call_pure(const Machine *machine, const Thread *thread, const Instruction *instruction) {
  Scalar result = {0};
  double reals[3];
  bool swap = replay_pure_commutes(instruction->value) &&
              replay_are_reversed(replay_argument(machine, thread, 0), replay_argument(machine, thread, 1));
  for (uint32_t i = 0; i < G_N_ELEMENTS(reals); i++) {
    Scalar operand = replay_argument(machine, thread, swap && i < 2 ? 1 - i : i);
    reals[i] = replay_real(instruction->type, operand.bits);
    result = replay_derive(0, result, operand, (uint64_t)instruction->value);
  }
  if (instruction->value)
    result.bits = replay_real_bits(instruction->type, replay_call_pure(instruction->value, reals));
  return result;
}

static void assume(Machine *machine, const Thread *thread, Scalar condition) {
  if (condition.marks & MARK_UNDEFINED) replay_report_use(machine, thread, condition.datum, false);
  if (condition.bits) return;
  ReplayFault fault = replay_fault(machine, REPLAY_ASSUMPTION, thread, condition.marks & MARK_FLOWING);
  replay_report(machine, &fault);
  replay_end(machine, REPLAY_STUCK);
}

static ThreadState state_at(IrIntrinsic intrinsic) {
  switch (intrinsic) {
  case IR_INTRINSIC_BARRIER:
  case IR_INTRINSIC_BARRIER_COUNT:
  case IR_INTRINSIC_GRID_BARRIER: return THREAD_AT_BARRIER;
  case IR_INTRINSIC_WARP_SYNC:
  case IR_INTRINSIC_SHUFFLE:
  case IR_INTRINSIC_BALLOT:
  case IR_INTRINSIC_WARP_COMBINE:
  case IR_INTRINSIC_ACTIVE_MASK: return THREAD_AT_WARP;
  default: return THREAD_READY;
  }
}

/* An intrinsic that needs no other thread. */
static Scalar run_intrinsic(Machine *machine, Thread *thread, IrIntrinsic intrinsic, Scalar first) {
  switch (intrinsic) {
  case IR_INTRINSIC_POPULATION_COUNT:
    return replay_derive((uint64_t)__builtin_popcountll(first.bits), first, first, intrinsic);
  case IR_INTRINSIC_BIT_LENGTH:
    return replay_derive(first.bits ? 64 - (uint64_t)__builtin_clzll(first.bits) : 0, first, first, intrinsic);
  case IR_INTRINSIC_ASYNC_COPY:
  case IR_INTRINSIC_MATRIX_LOAD:
  case IR_INTRINSIC_MATRIX_STORE:
  case IR_INTRINSIC_READ_BYTES:
  case IR_INTRINSIC_WRITE_BYTES:
  case IR_INTRINSIC_COPY_BYTES:
  case IR_INTRINSIC_FILL_BYTES: return replay_move_bytes(machine, thread);
  case IR_INTRINSIC_FENCE: replay_fence(machine, thread, first.bits ? REACH_DEVICE : REACH_BLOCK); break;
  case IR_INTRINSIC_ASYNC_COMMIT: thread->committed_groups++; break;
  case IR_INTRINSIC_ASYNC_WAIT: replay_await_copies(machine, thread, first.bits); break;
  default: break;
  }
  return replay_unknown(machine);
}

/* Gives the position of the callee's code, or 0 if the pointer names no function. */
static uint32_t call(Machine *machine, Thread *thread, const Instruction *instruction, Scalar callee) {
  uint64_t function = callee.bits - REPLAY_FUNCTION_ADDRESS(0);
  if (!function || function >= machine->module->functions->len) return 0;
  if (callee.marks & MARK_FLOWING) decide(machine, thread, callee, instruction->depth);
  uint32_t entry = replay_compile_call(machine, instruction->value, function);
  if (machine->uninitialized.length) replay_initialize_variables(machine);
  replay_thread_grow(machine, thread);
  return entry;
}

/* Runs an instruction that gives a value and goes on to the next. */
static inline Scalar evaluate(Machine *machine, Thread *thread, const Instruction *instruction, Scalar a) {
  Scalar b = replay_operand(machine, thread, instruction->operands[1]);
  Scalar result;
  switch (instruction->code) {
  case IR_LOAD: return replay_load(machine, thread, a, instruction->type);
  case IR_STORE: replay_store(machine, thread, a, instruction->type, b); return b;
  case IR_COPY:
  case IR_ZERO: replay_move_layout(machine, thread); return a;
  case IR_ATOMIC: return replay_atomic(machine, thread);
  case IR_OFFSET: return offset_pointer(a, b, instruction->value);
  case IR_DIFFERENCE: return replay_derive(a.bits - b.bits, a, b, IR_DIFFERENCE);
  case IR_BITCAST: a.bits = replay_fit(instruction->type, a.bits); return a;
  case IR_PURE: return call_pure(machine, thread, instruction);
  case IR_OPAQUE: return replay_unknown(machine);
  case IR_CAST: result = replay_cast(instruction->type, instruction->operand_type, a); break;
  default: result = replay_binary(instruction->code, instruction->operand_type, a, b); break;
  }
  return machine->finds_overflow ? track_overflow(machine, thread, a, b, result) : result;
}

bool replay_execute(Machine *machine, Thread *thread) {
  uint64_t slice_end = MIN(machine->ticks + SLICE_TICKS, machine->tick_budget);
  uint32_t next = thread->position + thread->resumes;
  thread->resumes = thread->yields = false;
  replay_thread_grow(machine, thread);
  while (!machine->ended && !thread->yields) {
    thread->position = next++;
    machine->ticks++;
    const Instruction *instruction = replay_current(machine, thread);
    if (instruction->code == CODE_REJOIN) {
      if (replay_tainted(thread) && thread->tainted_depth >= instruction->depth) rejoin(machine, thread, instruction);
      continue;
    }
    Scalar first = replay_operand(machine, thread, instruction->operands[0]);
    switch (instruction->code) {
    case CODE_MOVE: thread->registers[instruction->result] = first; break;
    case CODE_JUMP: next = instruction->value; break;
    case CODE_BRANCH:
      if (first.marks & MARK_FLOWING || replay_tainted(thread)) decide(machine, thread, first, instruction->depth);
      if (!first.bits) next = instruction->value;
      break;
    case CODE_REPEAT:
      thread->registers[instruction->result].bits++;
      next = instruction->value;
      thread->yields = machine->ticks >= slice_end;
      break;
    case IR_CALL:
      next = call(machine, thread, instruction, first);
      if (!next) return false;
      thread->yields = machine->ticks >= slice_end;
      break;
    case IR_INTRINSIC:
      thread->state = state_at(instruction->value);
      if (thread->state != THREAD_READY) return true;
      thread->registers[instruction->result] = run_intrinsic(machine, thread, instruction->value, first);
      break;
    case IR_DECLARE: replay_declare(thread, replay_object(machine, first.object)); break;
    case IR_ASSUME: assume(machine, thread, first); break;
    case IR_STOP: replay_end(machine, REPLAY_STUCK); break;
    case CODE_CLOBBER: replay_clobber(machine, thread, replay_find_object(machine, first), true); break;
    case CODE_WRAPPED:
      if (first.marks & MARK_WRAPPED) report_overflow(machine, thread, first);
      break;
    case CODE_EXIT: thread->state = THREAD_EXITED; return true;
    case CODE_STUCK: return false;
    default: thread->registers[instruction->result] = evaluate(machine, thread, instruction, first); break;
    }
  }
  thread->position = next;
  return true;
}

void replay_initialize_variables(Machine *machine) {
  for (Object *object; (object = g_queue_pop_head(&machine->uninitialized));) {
    IrId initializer = ir_variable(machine->module, object->variable)->initializer;
    Thread thread = {.position = replay_compile_initializer(machine, initializer), .tainted_depth = UNTAINTED};
    /* It may read the variables that it names. */
    replay_initialize_variables(machine);
    bool runs = true;
    while (runs && thread.state == THREAD_READY && !machine->ended && machine->ticks < machine->tick_budget)
      runs = replay_execute(machine, &thread);
    object->clobbered |= thread.state != THREAD_EXITED;
    replay_thread_clear(machine, &thread);
  }
}
