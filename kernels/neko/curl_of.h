// J times the curl.
inline Triple curl_of(const Metrics& metrics, const Field& u, const Field& v, const Field& w) {
  const Triple du = metrics.gradient(u);
  const Triple dv = metrics.gradient(v);
  const Triple dw = metrics.gradient(w);
  return {dw.y - dv.z, du.z - dw.x, dv.x - du.y};
}
