(* tinyc: makes up programs in a small C-like language, compiles them for a
   register machine and runs them. An example to profile with MLton.
   Usage: tinyc [ROUNDS] *)

(* Persistent maps, as AVL trees. *)
functor TreeMap (Key : sig type t val compare : t * t -> order end) =
struct
  datatype 'a map = Leaf | Node of int * 'a map * (Key.t * 'a) * 'a map
  val empty = Leaf
  fun height Leaf = 0
    | height (Node (h, _, _, _)) = h
  fun node (l, x, r) = Node (1 + Int.max (height l, height r), l, x, r)
  fun tilt Leaf = 0
    | tilt (Node (_, l, _, r)) = height l - height r
  fun rotateLeft (Node (_, a, x, Node (_, b, y, c))) = node (node (a, x, b), y, c)
    | rotateLeft t = t
  fun rotateRight (Node (_, Node (_, a, x, b), y, c)) = node (a, x, node (b, y, c))
    | rotateRight t = t
  fun balance (l, x, r) =
    case height l - height r of
      2 => rotateRight (node (if tilt l < 0 then rotateLeft l else l, x, r))
    | ~2 => rotateLeft (node (l, x, if tilt r > 0 then rotateRight r else r))
    | _ => node (l, x, r)
  fun insert (Leaf, key, v) = node (Leaf, (key, v), Leaf)
    | insert (Node (h, l, x as (k, _), r), key, v) =
        case Key.compare (key, k) of
          LESS => balance (insert (l, key, v), x, r)
        | GREATER => balance (l, x, insert (r, key, v))
        | EQUAL => Node (h, l, (key, v), r)
  fun find (Leaf, _) = NONE
    | find (Node (_, l, (k, v), r), key) =
        case Key.compare (key, k) of
          LESS => find (l, key)
        | GREATER => find (r, key)
        | EQUAL => SOME v
  fun lookup (m, key) = valOf (find (m, key))
  fun fold _ acc Leaf = acc
    | fold f acc (Node (_, l, (k, v), r)) = fold f (f (k, v, fold f acc l)) r
  fun fromList pairs = foldl (fn ((k, v), m) => insert (m, k, v)) empty pairs
end

structure StringMap = TreeMap (type t = string val compare = String.compare)
structure IntMap = TreeMap (type t = int val compare = Int.compare)

(* Sets of integers, as sorted lists. *)
structure IntSet =
struct
  fun add ([], x : int) = [x]
    | add (s as y :: ys, x) = if x < y then x :: s else if x = y then s else y :: add (ys, x)
  fun firstMissing (n, y :: ys) = if n = y then firstMissing (n + 1, ys) else n
    | firstMissing (n, []) = n
  fun remove (s, x : int) = List.filter (fn y => y <> x) s
end

structure Syntax =
struct
  exception Error of string
  datatype binop = Add | Sub | Mul | Less
  datatype exp = Num of int | Var of string | Bin of binop * exp * exp | Call of string * exp list
  datatype stmt =
      Declare of string * exp
    | Assign of string * exp
    | If of exp * stmt list * stmt list
    | While of exp * stmt list
  type func = {name : string, params : string list, body : stmt list, result : exp}

  (* Arithmetic is modulo a prime, so that nothing overflows. *)
  fun apply (Add, a, b) = (a + b) mod 10007
    | apply (Sub, a, b) = (a - b) mod 10007
    | apply (Mul, a, b) = (a * b) mod 10007
    | apply (Less, a, b) = if a < b then 1 else 0
end

structure Random =
struct
  val state = ref (0w1 : Word32.word)
  fun seed n = state := Word32.fromInt n
  fun below n =
    (state := !state * 0w1664525 + 0w1013904223; Word32.toInt (Word32.>> (!state, 0w12)) mod n)
  fun pick xs = List.nth (xs, below (length xs))
end

(* Writes a program that ends: loops count, and only helpers are called. *)
structure Generator =
struct
  val helpers = 6
  fun numbered (prefix, n) = prefix ^ Int.toString n
  fun atom vars = if Random.below 3 = 0 then Int.toString (Random.below 12) else Random.pick vars
  fun expression (vars, 0) = atom vars
    | expression (vars, depth) =
        concat ["(", expression (vars, depth - 1), Random.pick [" + ", " - ", " * "],
                expression (vars, Random.below depth), ")"]
  fun call vars =
    concat [numbered ("helper", Random.below helpers), "(", atom vars, ", ", atom vars, ")"]
  fun assignment vars =
    concat [Random.pick ["a", "b"], " = ", expression (vars, 2), " + ", call vars, ";\n"]
  fun statements (_, _, 0) = []
    | statements (vars, depth, n) =
        let
          val fresh = numbered ("v", length vars)
          fun rest vars = statements (vars, depth, n - 1)
        in
          case Random.below (if depth = 0 then 2 else 4) of
            0 => concat ["var ", fresh, " = ", expression (vars, 3), ";\n"] :: rest (fresh :: vars)
          | 1 => assignment vars :: rest vars
          | 2 => conditional (vars, depth - 1) :: rest vars
          | _ => loop (fresh, fresh :: vars, depth - 1) :: rest (fresh :: vars)
        end
  and block (vars, depth) = concat (statements (vars, depth, 2))
  and conditional (vars, depth) =
    concat ["if ", atom vars, " < ", expression (vars, 1), " {\n", block (vars, depth),
            "} else {\n", block (vars, depth), "}\n"]
  and loop (i, vars, depth) =
    concat ["var ", i, " = 0;\nwhile ", i, " < 28 {\n", block (vars, depth),
            i, " = ", i, " + 1;\n}\n"]
  fun function (name, body) =
    concat ["fun ", name, "(a, b) {\n", concat body,
            "return ", expression (["a", "b"], 3), ";\n}\n"]
  fun helper i = function (numbered ("helper", i), [])
  fun task i = function (numbered ("task", i), statements (["a", "b"], 2, 14))
  fun program seed =
    (Random.seed seed; concat (List.tabulate (helpers, helper) @ List.tabulate (20, task)))
end

structure Lexer =
struct
  datatype token = Number of int | Name of string | Keyword of string | Symbol of char
  val keywords =
    StringMap.fromList (map (fn k => (k, Keyword k)) ["fun", "var", "if", "else", "while", "return"])
  fun span accept (text, i) =
    if i < size text andalso accept (String.sub (text, i)) then span accept (text, i + 1) else i
  fun classify s = getOpt (StringMap.find (keywords, s), Name s)
  fun scan (accept, make) (text, i) =
    let val j = span accept (text, i) in (make (String.substring (text, i, j - i)), j) end
  fun number s = Number (CharVector.foldl (fn (c, n) => 10 * n + ord c - ord #"0") 0 s)
  fun token (text, i) =
    let val c = String.sub (text, i) in
      if Char.isDigit c then scan (Char.isDigit, number) (text, i)
      else if Char.isAlpha c then scan (Char.isAlphaNum, classify) (text, i)
      else (Symbol c, i + 1)
    end
  fun tokenize text =
    let
      fun loop (i, tokens) =
        let val start = span Char.isSpace (text, i) in
          if start = size text then rev tokens
          else let val (t, next) = token (text, start) in loop (next, t :: tokens) end
        end
    in loop (0, []) end
end

(* Recursive descent over the tokens that are left in `input`. *)
structure Parser =
struct
  open Syntax
  datatype token = datatype Lexer.token
  val input : token list ref = ref []
  fun peek () = case !input of t :: _ => t | [] => raise Error "unexpected end"
  fun next () = peek () before input := tl (!input)
  fun accept t = peek () = t andalso (next (); true)
  fun expect t = if accept t then () else raise Error "unexpected token"
  fun name () = case next () of Name x => x | _ => raise Error "expected a name"
  fun commaList item =
    let val x = item () in
      if accept (Symbol #",") then x :: commaList item else (expect (Symbol #")"); [x])
    end
  fun chain (operators, operand) =
    let
      fun extend left =
        case List.find (fn (c, _) => accept (Symbol c)) operators of
          SOME (_, oper) => extend (Bin (oper, left, operand ()))
        | NONE => left
    in extend (operand ()) end
  fun expression () = chain ([(#"<", Less)], sum)
  and sum () = chain ([(#"+", Add), (#"-", Sub)], product)
  and product () = chain ([(#"*", Mul)], primary)
  and primary () =
    case next () of
      Number n => Num n
    | Name x => if accept (Symbol #"(") then Call (x, commaList expression) else Var x
    | Symbol #"(" => expression () before expect (Symbol #")")
    | _ => raise Error "expected an expression"
  fun terminated () = expression () before expect (Symbol #";")
  fun binding x = (expect (Symbol #"="); (x, terminated ()))
  fun statement () =
    case next () of
      Keyword "var" => Declare (binding (name ()))
    | Keyword "if" => If (expression (), block (), (expect (Keyword "else"); block ()))
    | Keyword "while" => While (expression (), block ())
    | Name x => Assign (binding x)
    | _ => raise Error "expected a statement"
  and until stop = if accept stop then [] else statement () :: until stop
  and block () = (expect (Symbol #"{"); until (Symbol #"}"))
  fun function () : func =
    {name = (expect (Keyword "fun"); name ()),
     params = (expect (Symbol #"("); commaList name),
     body = (expect (Symbol #"{"); until (Keyword "return")),
     result = terminated () before expect (Symbol #"}")}
  fun functions () = if null (!input) then [] else function () :: functions ()
  fun parse tokens = (input := tokens; functions ())
end

(* Every name is declared before its use, and used as what it is. *)
structure Checker =
struct
  open Syntax
  datatype kind = Variable | Function of int
  fun require (env, x, kind) =
    if StringMap.find (env, x) = SOME kind then () else raise Error ("bad use of " ^ x)
  fun declare (x, env) = StringMap.insert (env, x, Variable)
  fun expression _ (Num _) = ()
    | expression env (Var x) = require (env, x, Variable)
    | expression env (Bin (_, a, b)) = (expression env a; expression env b)
    | expression env (Call (f, args)) =
        (require (env, f, Function (length args)); app (expression env) args)
  fun statement (Declare (x, e), env) = (expression env e; declare (x, env))
    | statement (Assign (x, e), env) = (require (env, x, Variable); expression env e; env)
    | statement (If (c, yes, no), env) = (expression env c; block env yes; block env no; env)
    | statement (While (c, body), env) = (expression env c; block env body; env)
  and block env body = ignore (foldl statement env body)
  fun function ({name, params, body, result} : func, env) =
    (expression (foldl statement (foldl declare env params) body) result;
     StringMap.insert (env, name, Function (length params)))
  fun check program = ignore (foldl function StringMap.empty program)
end

(* Folds constants, applies identities and drops dead branches. *)
structure Optimizer =
struct
  open Syntax
  fun rewrite rule (Bin (oper, a, b)) = rule (Bin (oper, rewrite rule a, rewrite rule b))
    | rewrite rule (Call (f, args)) = Call (f, map (rewrite rule) args)
    | rewrite _ e = e
  fun foldConstants (Bin (oper, Num a, Num b)) = Num (apply (oper, a, b))
    | foldConstants e = e
  fun identities (Bin (Add, e, Num 0)) = e
    | identities (Bin (Mul, e, Num 1)) = e
    | identities (Bin (Mul, _, Num 0)) = Num 0
    | identities (e as Bin (Sub, a, b)) = if a = b then Num 0 else e
    | identities e = e
  fun simplify e = rewrite foldConstants (rewrite identities e)
  fun statement (Declare (x, e)) = Declare (x, simplify e)
    | statement (Assign (x, e)) = Assign (x, simplify e)
    | statement (While (c, body)) = While (simplify c, block body)
    | statement (If (c, yes, no)) = branch (simplify c, yes, no)
  and branch (Num 0, _, no) = If (Num 0, [], block no)
    | branch (Num n, yes, _) = If (Num n, block yes, [])
    | branch (c, yes, no) = If (c, block yes, block no)
  and block body = map statement body
  fun function ({name, params, body, result} : func) : func =
    {name = name, params = params, body = block body, result = simplify result}
  fun optimize program = map function program
end

(* Machine code. A destination comes first; arguments arrive in registers 0, 1, ... *)
structure Code =
struct
  datatype instr =
      Const of int * int
    | Move of int * int
    | Arith of int * Syntax.binop * int * int
    | Invoke of int * string * int list
    | Label of int
    | Jump of int
    | JumpIfZero of int * int
    | Return of int
  type routine = {name : string, arity : int, code : instr list}
  fun registers (Const (d, _)) = [d]
    | registers (Move (d, a)) = [d, a]
    | registers (Arith (d, _, a, b)) = [d, a, b]
    | registers (Invoke (d, _, args)) = d :: args
    | registers (JumpIfZero (a, _)) = [a]
    | registers (Return a) = [a]
    | registers _ = []
  fun rename f (Const (d, n)) = Const (f d, n)
    | rename f (Move (d, a)) = Move (f d, f a)
    | rename f (Arith (d, oper, a, b)) = Arith (f d, oper, f a, f b)
    | rename f (Invoke (d, g, args)) = Invoke (f d, g, map f args)
    | rename f (JumpIfZero (a, l)) = JumpIfZero (f a, l)
    | rename f (Return a) = Return (f a)
    | rename _ i = i
  fun foldIndexed f init (code : instr list) =
    #2 (foldl (fn (i, (at, acc)) => (at + 1, f (at, i, acc))) (0, init) code)
  fun labels code =
    foldIndexed (fn (at, Label l, m) => IntMap.insert (m, l, at) | (_, _, m) => m) IntMap.empty code
end

(* Gives each value a new register. *)
structure Codegen =
struct
  open Syntax Code
  val output : instr list ref = ref []
  val counter = ref 0
  fun fresh () = !counter before counter := !counter + 1
  fun emit i = output := i :: !output
  fun define make = let val d = fresh () in emit (make d); d end
  fun expression _ (Num n) = define (fn d => Const (d, n))
    | expression env (Var x) = StringMap.lookup (env, x)
    | expression env (Bin (oper, a, b)) =
        let val (x, y) = (expression env a, expression env b)
        in define (fn d => Arith (d, oper, x, y)) end
    | expression env (Call (f, args)) =
        let val xs = map (expression env) args in define (fn d => Invoke (d, f, xs)) end
  fun bind (x, env) = StringMap.insert (env, x, fresh ())
  fun store (env, x, value) = (emit (Move (StringMap.lookup (env, x), value)); env)
  fun statement (Declare (x, e), env) =
        let val value = expression env e in store (bind (x, env), x, value) end
    | statement (Assign (x, e), env) = store (env, x, expression env e)
    | statement (If (c, yes, no), env) = (conditional env (c, yes, no); env)
    | statement (While (c, body), env) = (loop env (c, body); env)
  and conditional env (c, yes, no) =
    let val (other, done) = (fresh (), fresh ()) in
      emit (JumpIfZero (expression env c, other)); block env yes; emit (Jump done);
      emit (Label other); block env no; emit (Label done)
    end
  and loop env (c, body) =
    let val (top, done) = (fresh (), fresh ()) in
      emit (Label top); emit (JumpIfZero (expression env c, done));
      block env body; emit (Jump top); emit (Label done)
    end
  and block env body = ignore (foldl statement env body)
  fun function ({name, params, body, result} : func) : routine =
    let
      val () = (output := []; counter := 0)
      val env = foldl statement (foldl bind StringMap.empty params) body
    in
      emit (Return (expression env result));
      {name = name, arity = length params, code = rev (!output)}
    end
  fun generate program = map function program
end

(* Linear scan: a register is free again after the last use of its value. *)
structure RegAlloc =
struct
  open Code
  fun loops code =
    let
      val places = labels code
      fun backward (at, Jump l, found) =
            let val top = IntMap.lookup (places, l)
            in if top < at then (top, at) :: found else found end
        | backward (_, _, found) = found
    in foldIndexed backward [] code end
  fun touch at (r, m) =
    IntMap.insert (m, r, case IntMap.find (m, r) of SOME (first, _) => (first, at) | NONE => (at, at))
  fun intervals (params, code) =
    foldIndexed (fn (at, i, m) => foldl (touch at) m (registers i))
      (foldl (touch ~1) IntMap.empty params) code
  (* A value that enters a loop lives to the end of that loop. *)
  fun stretch ((top, bottom), (first, last)) =
    (first, if first < top andalso top <= last then Int.max (last, bottom) else last)
  fun expire (now, active, busy) =
    let val (dead, live) = List.partition (fn (last, _) => last < now) active
    in (live, foldl (fn ((_, r), s) => IntSet.remove (s, r)) busy dead) end
  (* Values are numbered in the order of their first use, as the scan needs. *)
  fun assign (spans, chosen) (value, interval, (active, busy)) =
    let
      val (first, last) = foldl stretch interval spans
      val (active, busy) = expire (first, active, busy)
      val r = IntSet.firstMissing (0, busy)
    in Array.update (chosen, value, r); ((last, r) :: active, IntSet.add (busy, r)) end
  fun routine ({name, arity, code} : routine) : routine =
    let
      val live = intervals (List.tabulate (arity, fn r => r), code)
      val chosen = Array.array (IntMap.fold (fn (value, _, _) => value + 1) 0 live, 0)
      val _ = IntMap.fold (assign (loops code, chosen)) ([], []) live
    in {name = name, arity = arity, code = map (rename (fn r => Array.sub (chosen, r))) code} end
  fun allocate routines = map routine routines
end

structure Vm =
struct
  open Code
  fun frameSize (arity, code) = 1 + foldl (fn (i, n) => foldl Int.max n (registers i)) arity code
  fun load ({name, arity, code} : routine) =
    (name, {code = Vector.fromList code, size = frameSize (arity, code)})
  fun newFrame (size, args) =
    let val frame = Array.array (size, 0)
    in foldl (fn (v, r) => (Array.update (frame, r, v); r + 1)) 0 args; frame end
  fun findLabel (code, l) =
    let
      fun search pc =
        case Vector.sub (code, pc) of
          Label here => if here = l then pc else search (pc + 1)
        | _ => search (pc + 1)
    in search 0 end
  fun invoke image (name, args) =
    let
      val {code, size} = StringMap.lookup (image, name)
      val frame = newFrame (size, args)
      fun get r = Array.sub (frame, r)
      fun step pc =
        case Vector.sub (code, pc) of
          Const (d, n) => set (pc, d, n)
        | Move (d, a) => set (pc, d, get a)
        | Arith (d, oper, a, b) => set (pc, d, Syntax.apply (oper, get a, get b))
        | Invoke (d, f, xs) => set (pc, d, invoke image (f, map get xs))
        | Label _ => step (pc + 1)
        | Jump l => jump l
        | JumpIfZero (a, l) => if get a = 0 then jump l else step (pc + 1)
        | Return a => get a
      and set (pc, d, v) = (Array.update (frame, d, v); step (pc + 1))
      and jump l = step (findLabel (code, l))
    in step 0 end
  fun run routines =
    let val image = StringMap.fromList (map load routines)
    in map (fn {name, ...} : routine => invoke image (name, [3, 4])) routines end
end

structure Report =
struct
  val totals : Time.time StringMap.map ref = ref StringMap.empty
  fun charge (phase, start) =
    let val sofar = getOpt (StringMap.find (!totals, phase), Time.zeroTime)
    in totals := StringMap.insert (!totals, phase, Time.+ (sofar, Time.- (Time.now (), start))) end
  fun checksum (results, sum) = foldl (fn (v, s) => (31 * s + v) mod 1000003) sum results
  fun line (label, value) = print (StringCvt.padRight #" " 10 label ^ value ^ "\n")
  fun show sum =
    (StringMap.fold (fn (phase, t, ()) => line (phase, Time.toString t ^ " s")) () (!totals);
     line ("checksum", Int.toString sum))
end

structure Main =
struct
  fun timed phase work =
    let val start = Time.now () in work () before Report.charge (phase, start) end
  fun round seed =
    let
      val text = timed "generate" (fn () => Generator.program seed)
      val tokens = timed "lex" (fn () => Lexer.tokenize text)
      val tree = timed "parse" (fn () => Parser.parse tokens)
      val () = timed "check" (fn () => Checker.check tree)
      val better = timed "optimize" (fn () => Optimizer.optimize tree)
      val code = timed "codegen" (fn () => Codegen.generate better)
      val final = timed "regalloc" (fn () => RegAlloc.allocate code)
    in timed "run" (fn () => Vm.run final) end
  fun doit rounds =
    let
      fun repeat (n, sum) =
        if n > rounds then sum else repeat (n + 1, Report.checksum (round n, sum))
    in Report.show (repeat (1, 0)) end
end

val () = Main.doit (case CommandLine.arguments () of [n] => valOf (Int.fromString n) | _ => 100)
