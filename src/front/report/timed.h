/* The costly LAPACK routines that luge does not take. `luge run` times them for its summary. */
#ifndef LUGE_FRONT_REPORT_TIMED_H
#define LUGE_FRONT_REPORT_TIMED_H

/* X(name, words), where the words are its arguments and its strings' lengths, in the precision
 * that has most, rounded up to a multiple of 4. */
#define TIMED_REAL(X, name, words) X(s##name, words) X(d##name, words)
#define TIMED_COMPLEX(X, name, words) X(c##name, words) X(z##name, words)
#define TIMED_PAIR(X, real, complex, words)                                                        \
    TIMED_REAL(X, real, words) TIMED_COMPLEX(X, complex, words)
#define TIMED_ALL(X, name, words) TIMED_PAIR(X, name, name, words)
#define EACH_TIMED(X)                                                                              \
    TIMED_PAIR(X, syev, heev, 12)                                                                  \
    TIMED_PAIR(X, syevd, heevd, 16)                                                                \
    TIMED_PAIR(X, syevr, heevr, 28)                                                                \
    TIMED_PAIR(X, syevx, heevx, 24)                                                                \
    TIMED_PAIR(X, sygv, hegv, 16)                                                                  \
    TIMED_PAIR(X, sygvd, hegvd, 20)                                                                \
    TIMED_PAIR(X, sygvx, hegvx, 28)                                                                \
    TIMED_ALL(X, geev, 16)                                                                         \
    TIMED_ALL(X, geevx, 28)                                                                        \
    TIMED_ALL(X, gees, 20)                                                                         \
    TIMED_ALL(X, ggev, 20)                                                                         \
    TIMED_ALL(X, gges, 24)                                                                         \
    TIMED_ALL(X, gehrd, 12)                                                                        \
    TIMED_ALL(X, trsyl, 16)                                                                        \
    TIMED_ALL(X, gesvd, 20)                                                                        \
    TIMED_ALL(X, gesdd, 16)                                                                        \
    TIMED_ALL(X, geqrf, 8)                                                                         \
    TIMED_ALL(X, geqp3, 12)                                                                        \
    TIMED_PAIR(X, orgqr, ungqr, 12)                                                                \
    TIMED_PAIR(X, ormqr, unmqr, 16)                                                                \
    TIMED_ALL(X, gels, 12)                                                                         \
    TIMED_ALL(X, gelsd, 16)                                                                        \
    TIMED_ALL(X, gelss, 16)                                                                        \
    TIMED_ALL(X, gelsy, 16)                                                                        \
    TIMED_ALL(X, gbsv, 12)                                                                         \
    TIMED_ALL(X, gbtrf, 8)                                                                         \
    TIMED_ALL(X, gbtrs, 12)                                                                        \
    TIMED_ALL(X, pbsv, 12)                                                                         \
    TIMED_ALL(X, pbtrf, 8)

#define TIMED_CONSTANT(name, words) TIMED_##name,
enum timed { EACH_TIMED(TIMED_CONSTANT) TIMED_COUNT };
#endif
