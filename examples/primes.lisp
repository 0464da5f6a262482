; The primes below 50, by a sieve.

(define (range from to)
  (if (< from to) (cons from (range (+ from 1) to)) '()))

(define (filter keep? items)
  (if (null? items)
      '()
      (let ((rest (filter keep? (cdr items))))
        (if (keep? (car items)) (cons (car items) rest) rest))))

(define (sieve items)
  (if (null? items)
      '()
      (let ((prime (car items)))
        (cons prime (sieve (filter (lambda (n) (> (remainder n prime) 0)) (cdr items)))))))

(print "primes:" (sieve (range 2 50)))
