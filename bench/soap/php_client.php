<?php // php_client.php URL PAGE_SIZE: every page as CSV. SoapClient leaves decimals and dates as text.
[, $url, $size] = $argv;
$service = new SoapClient(__DIR__ . '/rows.wsdl', ['location' => $url, 'keep_alive' => true,
    'features' => SOAP_SINGLE_ELEMENT_ARRAYS, 'cache_wsdl' => WSDL_CACHE_NONE]);
for ($offset = 0, $more = true; $more; $offset += $size) {
    $rows = $service->getRows(['offset' => $offset, 'limit' => $size])->row ?? [];
    $page = fopen('php://memory', 'w+');
    foreach ($rows as $row) {
        $row->active = $row->active ? 'true' : 'false';
        fputcsv($page, (array)$row, ',', '"', '');
    }
    echo stream_get_contents($page, null, 0);
    $more = count($rows) == $size;
}
