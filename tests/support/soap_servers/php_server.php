<?php // php -S 127.0.0.1:PORT php_server.php: rpc/encoded, with a WSDL under /typed and without one elsewhere.
function rows($offset, $limit) {
    $rows = [];
    for ($n = $offset; $n < min($offset + $limit, 25); $n++) {
        $rows[] = (object)['id' => $n, 'name' => "名$n"];
    }
    return $rows;
}
function twice($rows) { return array_merge($rows, $rows); } // The second time, each is a reference.
function maps() { return [['a b' => 1, 'tags' => ['x', 'y']], ['a b' => 2, 'tags' => []]]; }
function fail() { throw new SoapFault('Client.Denied', '不可以'); }

$typed = str_starts_with($_SERVER['REQUEST_URI'], '/typed');
$server = new SoapServer($typed ? __DIR__ . '/php_server.wsdl' : null, ['uri' => 'urn:demo', 'cache_wsdl' => WSDL_CACHE_NONE]);
$server->addFunction(['rows', 'twice', 'maps', 'fail']);
$server->handle();
