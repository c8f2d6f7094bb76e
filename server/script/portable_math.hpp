// The functions of <cmath> whose last bit differs between C libraries, made of operations that
// IEEE 754 fixes. Lua's `math` and `^` call these.
#pragma once

namespace fulcrum::lua::portable {

double sin(double x);
double cos(double x);
double tan(double x);
double asin(double x);
double acos(double x);
double atan2(double y, double x);
double exp(double x);
double log(double x);
double log2(double x);
double log10(double x);
/// Exact wherever the result can be, as in 10^15 and 9^0.5.
double pow(double base, double exponent);

}  // namespace fulcrum::lua::portable
