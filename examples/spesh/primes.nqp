sub gcd($a, $b) { $b == 0 ?? $a !! gcd($b, $a % $b) }
sub square($n) { $n * $n }
sub coprime($a, $b) { gcd($a, $b) == 1 }
sub caller-pad() { nqp::ctxouter(nqp::ctx()) }
sub step($n) {
    caller-pad();
    coprime($n, 360) ?? square($n) !! 0
}
my $sum := 0;
my int $i := 0;
while $i++ < 2000 { $sum := $sum + step($i) }
say($sum);
